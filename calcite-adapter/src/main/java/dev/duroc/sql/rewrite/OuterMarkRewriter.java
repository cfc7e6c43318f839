package dev.duroc.sql.rewrite;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sqlparser.tree.Marker;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites Oracle's outer joins as LEFT JOINs.
 *
 * <pre>{@code
 * FROM hens h, pens p WHERE p.id = h.pen(+)   =>   FROM pens p LEFT JOIN hens h ON p.id = h.pen
 * }</pre>
 */
final class OuterMarkRewriter {
  private OuterMarkRewriter() {}

  static void rewrite(SqlSelect select) {
    SqlNode where = select.getWhere();
    SqlNode from = select.getFrom();
    if (where == null || from == null || tables(where, true).isEmpty()) {
      return;
    }
    Map<String, SqlNode> tables = new LinkedHashMap<>();
    collectTables(from, tables);
    ListMultimap<String, SqlNode> joinConditions =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    List<SqlNode> filters = new ArrayList<>();
    for (SqlNode condition : SqlNodeFactory.conjuncts(where)) {
      Set<String> optional = tables(condition, true);
      if (optional.isEmpty()) {
        filters.add(condition);
      } else if (optional.size() > 1
          || !tables.keySet().containsAll(optional)
          || condition.getKind() == SqlKind.OR) {
        throw error(
            "`(+)` must follow the columns of one table of FROM, in a condition with no OR");
      } else {
        joinConditions.put(Iterables.getOnlyElement(optional), condition);
      }
    }
    expandStar(select, tables.values());
    select.setFrom(join(tables, joinConditions));
    select.setWhere(SqlNodeFactory.and(filters));
  }

  /** Joins each optional table once those that its conditions read have been joined. */
  private static SqlNode join(
      Map<String, SqlNode> tables, ListMultimap<String, SqlNode> conditions) {
    SqlNode joined = null;
    while (!tables.isEmpty()) {
      String next =
          Stream.concat(
                  tables.keySet().stream().filter(name -> !conditions.containsKey(name)),
                  conditions.keySet().stream()
                      .filter(
                          name ->
                              tables.containsKey(name)
                                  && conditions.get(name).stream()
                                      .flatMap(each -> tables(each, false).stream())
                                      .noneMatch(
                                          other ->
                                              !other.equals(name) && tables.containsKey(other))))
              .findFirst()
              .orElseThrow(() -> error("two tables cannot each be outer joined to the other"));
      SqlNode table = requireNonNull(tables.remove(next));
      SqlNode on =
          SqlNodeFactory.and(
              Lists.transform(conditions.get(next), OuterMarkRewriter::withoutMarks));
      SqlParserPos at = (on == null ? table : on).getParserPosition();
      joined =
          joined == null
              ? table
              : new SqlJoin(
                  at,
                  joined,
                  SqlLiteral.createBoolean(false, at),
                  (on == null ? JoinType.CROSS : JoinType.LEFT).symbol(at),
                  table,
                  (on == null ? JoinConditionType.NONE : JoinConditionType.ON).symbol(at),
                  on);
    }
    return requireNonNull(joined);
  }

  private static void collectTables(SqlNode from, Map<String, SqlNode> tables) {
    if (from instanceof SqlJoin join) {
      if (join.getJoinType() != JoinType.COMMA) {
        throw error("`(+)` cannot be mixed with JOIN");
      }
      collectTables(join.getLeft(), tables);
      collectTables(join.getRight(), tables);
    } else if (SqlValidatorUtil.alias(from) == null
        || tables.put(Ascii.toLowerCase(requireNonNull(SqlValidatorUtil.alias(from))), from)
            != null) {
      throw error("with `(+)`, each table of FROM needs a name of its own");
    }
  }

  /** The tables change their order, and their columns must not. */
  private static void expandStar(SqlSelect select, Collection<SqlNode> tables) {
    SqlNodeList items = select.getSelectList();
    if (items.get(0) instanceof SqlIdentifier star && star.isStar() && star.names.size() == 1) {
      items.remove(0);
      items.addAll(
          0,
          tables.stream()
              .map(
                  table ->
                      new SqlIdentifier(
                          List.of(requireNonNull(SqlValidatorUtil.alias(table)), ""),
                          star.getParserPosition()))
              .toList());
    }
  }

  /** The qualifiers of a condition's columns, or only of those that have a mark. */
  private static Set<String> tables(@Nullable SqlNode node, boolean onlyMarked) {
    Set<String> found = new HashSet<>();
    if (Marker.OUTER.matches(node)) {
      found.addAll(tables(((SqlCall) requireNonNull(node)).operand(0), false));
      if (found.isEmpty()) {
        throw Diagnostic.unsupported("`(+)` after a column without its table")
            .fix("write `table.column(+)`")
            .toException();
      }
    } else if (node instanceof SqlIdentifier name && name.names.size() > 1 && !onlyMarked) {
      found.add(Ascii.toLowerCase(name.names.get(name.names.size() - 2)));
    } else if (node instanceof SqlNodeList list) {
      list.forEach(each -> found.addAll(tables(each, onlyMarked)));
    } else if (node instanceof SqlCall call && !call.isA(SqlKind.QUERY)) {
      call.getOperandList().forEach(each -> found.addAll(tables(each, onlyMarked)));
    }
    return found;
  }

  private static SqlNode withoutMarks(SqlNode condition) {
    return requireNonNull(
        condition.accept(
            new SqlShuttle() {
              @Override
              public @Nullable SqlNode visit(SqlCall call) {
                return Marker.OUTER.matches(call)
                    ? call.operand(0)
                    : call.isA(SqlKind.QUERY) ? call : super.visit(call);
              }
            }));
  }

  static DurocException error(String summary) {
    return Diagnostic.error(ErrorCode.SYNTAX, summary)
        .fix("write `a LEFT JOIN b ON condition`")
        .toException();
  }
}
