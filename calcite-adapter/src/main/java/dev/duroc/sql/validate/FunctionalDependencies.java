package dev.duroc.sql.validate;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimap;
import com.google.common.collect.Sets;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sql.rewrite.SqlNodeFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Allows columns that are functionally dependent on the GROUP BY keys. If a table's primary key is
 * grouped, each of its other columns has one value per group, and so has a column that a join
 * equates with one of those. The ones that the query uses are added to GROUP BY.
 */
final class FunctionalDependencies {
  private static final ImmutableSet<SqlKind> SETS =
      Sets.immutableEnumSet(
          SqlKind.ROLLUP,
          SqlKind.CUBE,
          SqlKind.GROUPING_SETS,
          SqlKind.GROUP_BY_DISTINCT,
          SqlKind.ROW);

  private final SelectScope scope;
  private final RelationResolver tables;
  private final SqlNodeList keys;

  /** The grouped columns of each FROM item. */
  private final Multimap<SqlValidatorNamespace, String> grouped = HashMultimap.create();

  /** The columns that have one value per group, because they equal a column that has. */
  private final Multimap<SqlValidatorNamespace, String> equated = HashMultimap.create();

  /** The members of grouping sets. They are NULL in the other sets, whatever they depend on. */
  private final Multimap<SqlValidatorNamespace, String> inSets = HashMultimap.create();

  private FunctionalDependencies(SelectScope scope, RelationResolver tables, SqlNodeList keys) {
    this.scope = scope;
    this.tables = tables;
    this.keys = keys;
  }

  /** Completes the GROUP BY of a SELECT whose FROM has been validated. */
  static void complete(SelectScope scope, RelationResolver tables) {
    SqlSelect select = scope.getNode();
    SqlNodeList keys = select.getGroup();
    if (keys == null) {
      return;
    }
    FunctionalDependencies groups = new FunctionalDependencies(scope, tables, keys);
    keys.forEach(key -> groups.recordKey(key, groups.grouped));
    keys.forEach(key -> groups.grouped.putAll(groups.inEverySet(key)));
    groups.followEqualities();
    groups.visit(select.getSelectList());
    groups.visit(select.getHaving());
    groups.visit(select.getOrderList());
  }

  private void recordKey(SqlNode key, Multimap<SqlValidatorNamespace, String> columns) {
    List<SqlNode> items = scope.getNode().getSelectList();
    int position = key instanceof SqlNumericLiteral number ? number.intValue(false) : 0;
    SqlNode expression =
        position >= 1 && position <= items.size() ? SqlUtil.stripAs(items.get(position - 1)) : key;
    if (expression instanceof SqlIdentifier name) {
      column(name, scope)
          .or(() -> aliased(name))
          .ifPresent(column -> columns.put(column.namespace, nameOf(column)));
    } else if (expression instanceof SqlCall sets && sets.isA(SETS)) {
      sets.getOperandList().forEach(member -> recordKey(member, inSets));
    } else if (expression instanceof SqlNodeList members) {
      members.forEach(member -> recordKey(member, inSets));
    }
  }

  /** The columns that are in each of the grouping sets that an item of GROUP BY stands for. */
  private Multimap<SqlValidatorNamespace, String> inEverySet(SqlNode key) {
    Multimap<SqlValidatorNamespace, String> columns = HashMultimap.create();
    if (key instanceof SqlCall sets && sets.getKind() == SqlKind.GROUPING_SETS) {
      columns.putAll(inEverySet(sets.operand(0)));
      Util.skip(sets.getOperandList())
          .forEach(set -> columns.entries().retainAll(inEverySet(set).entries()));
    } else if (key instanceof SqlCall set && set.getKind() == SqlKind.ROW) {
      set.getOperandList().forEach(member -> columns.putAll(inEverySet(member)));
    } else if (key instanceof SqlIdentifier) {
      recordKey(key, columns);
    }
    return columns;
  }

  /** The column that the SELECT list gives an alias to. */
  private Optional<SqlQualified> aliased(SqlIdentifier alias) {
    return scope.getNode().getSelectList().stream()
        .filter(
            item ->
                alias.isSimple()
                    && alias.getSimple().equalsIgnoreCase(SqlValidatorUtil.alias(item)))
        .flatMap(
            item ->
                SqlUtil.stripAs(item) instanceof SqlIdentifier name && !name.isStar()
                    ? column(name, scope).stream()
                    : Stream.empty())
        .findFirst();
  }

  private void followEqualities() {
    List<List<SqlQualified>> implications = new ArrayList<>();
    addEqualities(scope.getNode().getWhere(), implications);
    addJoins(scope.getNode().getFrom(), implications);
    int known;
    do {
      known = equated.size();
      for (List<SqlQualified> pair : implications) {
        if (isDetermined(pair.get(0))) {
          equated.put(pair.get(1).namespace, nameOf(pair.get(1)));
        }
      }
    } while (equated.size() > known);
  }

  /**
   * An outer join's equality holds only from the preserved side, and only if nothing else decides
   * the match.
   */
  private void addJoins(@Nullable SqlNode from, List<List<SqlQualified>> implications) {
    if (from instanceof SqlJoin join
        && join.getJoinType() != JoinType.FULL
        && join.getJoinType() != JoinType.RIGHT) {
      addJoins(join.getLeft(), implications);
      List<List<SqlQualified>> own = new ArrayList<>();
      addEqualities(join.getCondition(), own);
      if (join.getJoinType() == JoinType.LEFT) {
        SqlValidatorNamespace optional = scope.getValidator().getNamespace(join.getRight());
        own.removeIf(
            pair ->
                !Objects.equals(pair.get(1).namespace, optional)
                    || SqlNodeFactory.conjuncts(join.getCondition()).size() > 1);
      }
      implications.addAll(own);
    }
  }

  private void addEqualities(@Nullable SqlNode condition, List<List<SqlQualified>> implications) {
    for (SqlNode conjunct : SqlNodeFactory.conjuncts(condition)) {
      if (conjunct instanceof SqlCall equality && equality.getKind() == SqlKind.EQUALS) {
        List<SqlQualified> sides =
            equality.getOperandList().stream()
                .flatMap(
                    side ->
                        side instanceof SqlIdentifier name
                            ? column(name, scope).stream()
                            : Stream.empty())
                .toList();
        if (sides.size() == 2 && familyOf(sides.get(0)) == familyOf(sides.get(1))) {
          implications.addAll(List.of(sides, Lists.reverse(sides)));
        }
      }
    }
  }

  private TypeFamily familyOf(SqlQualified column) {
    TypeFamily family = TypeFamily.of(scope.getValidator().deriveType(scope, column.identifier));
    return family == TypeFamily.INTEGER ? TypeFamily.BIGINT : family;
  }

  private boolean isDetermined(SqlQualified column) {
    return grouped.containsEntry(column.namespace, nameOf(column))
        || equated.containsEntry(column.namespace, nameOf(column))
        || dependsOnKey(column);
  }

  /**
   * Adds to GROUP BY each column that depends on a grouped primary key and is used outside an
   * aggregate.
   */
  private void visit(@Nullable SqlNode node) {
    if (node instanceof SqlIdentifier name && name.isStar()) {
      expandStar(name, scope).forEach(this::visit);
    } else if (node instanceof SqlIdentifier name) {
      column(name, scope).filter(this::isDetermined).ifPresent(this::group);
    } else if (node instanceof SqlNodeList list) {
      list.forEach(this::visit);
    } else if (node instanceof SqlCall call
        && !call.isA(SqlKind.QUERY)
        && call.getKind() != SqlKind.FILTER
        && !OperatorTable.isAggregate(call.getOperator())) {
      call.getOperandList()
          .subList(0, call.getKind() == SqlKind.AS ? 1 : call.operandCount())
          .forEach(this::visit);
    }
  }

  static Stream<SqlIdentifier> expandStar(SqlIdentifier star, SelectScope scope) {
    return scope.getChildren().stream()
        .flatMap(
            rows -> {
              String table =
                  Objects.toString(
                      SqlValidatorUtil.alias(requireNonNull(rows.getEnclosingNode())), "");
              return star.names.size() == 1 || star.names.get(0).equalsIgnoreCase(table)
                  ? rows.getRowType().getFieldNames().stream()
                      .map(
                          name -> new SqlIdentifier(List.of(table, name), star.getParserPosition()))
                  : Stream.empty();
            });
  }

  private boolean dependsOnKey(SqlQualified column) {
    List<String> key =
        Optional.ofNullable(column.namespace)
            .map(SqlValidatorNamespace::getTable)
            .map(table -> tables.primaryKey(table.getQualifiedName()))
            .orElse(List.of());
    return !key.isEmpty()
        && key.stream()
            .allMatch(
                part ->
                    grouped.containsEntry(column.namespace, part)
                        || equated.containsEntry(column.namespace, part));
  }

  private void group(SqlQualified column) {
    if (!inSets.containsEntry(column.namespace, nameOf(column))
        && grouped.put(column.namespace, nameOf(column))) {
      keys.add(column.identifier);
    }
  }

  /** Resolves a name, if it is a column of the SELECT's own FROM. */
  static Optional<SqlQualified> column(SqlIdentifier name, SelectScope scope) {
    try {
      return Optional.of(scope.fullyQualify(name))
          .filter(column -> scope.getChildren().contains(column.namespace));
    } catch (CalciteContextException unresolved) {
      return Optional.empty();
    }
  }

  private static String nameOf(SqlQualified column) {
    return Util.last(column.identifier.names);
  }
}
