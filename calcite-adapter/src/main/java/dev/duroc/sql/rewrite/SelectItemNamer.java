package dev.duroc.sql.rewrite;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.parse.ClauseSpans;
import dev.duroc.sql.parse.QueryText;
import dev.duroc.sqllexer.SqlTokenStream;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Names the items of SELECT lists where Calcite's names would not do what PostgreSQL's do. */
public final class SelectItemNamer {
  /** Parts a repeated name from its position. It is invisible, and in no name that people type. */
  private static final char MARK = '\u2063';

  private final QueryText text;
  private final Set<String> mentioned;

  SelectItemNamer(QueryText text) {
    this.text = text;
    this.mentioned = namesIn(text.statement());
  }

  /** The name of a column as the user knows it. */
  public static String shown(String name) {
    return StringUtils.substringBefore(name, MARK);
  }

  /** Fails if a name is one that {@link #tellApart} has found more than once among these. */
  public static void requireUnambiguous(String name, List<String> columns) {
    if (columns.stream()
        .anyMatch(it -> it.indexOf(MARK) >= 0 && shown(it).equalsIgnoreCase(name))) {
      throw Diagnostic.error(
              ErrorCode.AMBIGUOUS_FIELD, "`" + name + "` could mean more than one column")
          .because("a subquery gives that name to several")
          .fix("rename one of them with AS")
          .toException();
    }
  }

  /**
   * Calls {@code COUNT(*)} "count" and {@code x::int} "x", so that ORDER BY or another query can
   * too.
   */
  void nameAfterFunctions(SqlSelect select) {
    select
        .getSelectList()
        .replaceAll(
            item ->
                castColumn(item)
                    .or(
                        () ->
                            functionOf(item)
                                .filter(name -> mentioned.contains(name) && !reads(select, name)))
                    .map(name -> named(item, name))
                    .orElse(item));
  }

  /** Lets {@code *} show all the columns of a query that repeats a name. */
  static void tellApart(@Nullable SqlNode query) {
    if (query instanceof SqlSelect select) {
      List<SqlNode> items = select.getSelectList();
      List<String> names = items.stream().map(SelectItemNamer::nameOf).toList();
      Multiset<String> counts = TreeMultiset.create(String.CASE_INSENSITIVE_ORDER);
      counts.addAll(names);
      for (int i = 0; i < items.size(); i++) {
        if (!names.get(i).isEmpty() && counts.count(names.get(i)) > 1) {
          items.set(i, named(SqlUtil.stripAs(items.get(i)), shown(names.get(i)) + MARK + i));
        }
      }
    } else if (query instanceof SqlWith with) {
      tellApart(with.body);
    } else if (query instanceof SqlOrderBy sort && sort.query instanceof SqlSelect) {
      tellApart(sort.query);
    } else if (query instanceof SqlCall call && call.isA(SqlKind.SET_QUERY)) {
      tellApart(call.operand(0));
    }
  }

  private static String nameOf(SqlNode item) {
    return Objects.toString(SqlValidatorUtil.alias(item), "");
  }

  private static SqlNode named(SqlNode item, String name) {
    SqlParserPos at = item.getParserPosition();
    return SqlStdOperatorTable.AS.createCall(at, item, new SqlIdentifier(name, at));
  }

  /** The column that an item only casts. {@code x::int} is still a subscript here. */
  private static Optional<String> castColumn(SqlNode item) {
    if (!(item instanceof SqlCall call)
        || !(call.getKind() == SqlKind.CAST
            || (call.getKind() == SqlKind.ITEM && SqlUtil.isNullLiteral(call.operand(1), true)))) {
      return Optional.empty();
    }
    return call.operand(0) instanceof SqlIdentifier column
        ? Optional.of(Util.last(column.names))
        : castColumn(call.operand(0));
  }

  private static Optional<String> functionOf(SqlNode item) {
    if (!(item instanceof SqlCall call) || call.getKind() == SqlKind.CAST) {
      return Optional.empty();
    } else if (call.isA(EnumSet.of(SqlKind.OVER, SqlKind.FILTER, SqlKind.WITHIN_GROUP))) {
      return functionOf(call.operand(0));
    }
    return Optional.of(call.getOperator())
        .filter(SqlFunction.class::isInstance)
        .map(function -> function.getName().toLowerCase(Locale.ROOT));
  }

  /** Whether a SELECT itself has the name, which is then a column's or another item's. */
  private boolean reads(SqlSelect select, String name) {
    return ClauseSpans.read(text.from(text.span(select))).spans().entrySet().stream()
        .filter(clause -> clause.getKey() != ClauseSpans.Clause.ORDER)
        .anyMatch(clause -> namesIn(clause.getValue()).contains(name));
  }

  /** The names in some text that are not those of calls. */
  private static Set<String> namesIn(Span sql) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (SqlTokenStream tokens = new SqlTokenStream(sql); !tokens.atEnd(); tokens.next()) {
      if (tokens.peek().isName() && !tokens.peek(1).is("(")) {
        names.add(tokens.peek().unquoted());
      }
    }
    return names;
  }
}
