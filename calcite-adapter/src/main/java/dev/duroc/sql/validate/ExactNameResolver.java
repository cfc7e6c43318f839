package dev.duroc.sql.validate;

import static dev.duroc.sql.rewrite.SqlNodeFactory.folded;
import static java.util.Objects.requireNonNull;

import dev.duroc.sql.rewrite.ColumnReferenceReplacer;
import dev.duroc.sql.rewrite.SqlNodeFactory;
import dev.duroc.sqllexer.Identifiers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.validate.ListScope;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorUtil;

/**
 * Qualifies the names that match one column exactly, and another column or an alias in a different
 * case. Calcite would call the former ambiguous, and prefer the latter.
 */
final class ExactNameResolver {
  private record Column(String table, String name) {}

  private final List<Column> columns = new ArrayList<>();

  ExactNameResolver(ListScope scope) {
    for (SqlValidatorNamespace rows : scope.getChildren()) {
      String table =
          Objects.toString(SqlValidatorUtil.alias(requireNonNull(rows.getEnclosingNode())), "");
      rows.getRowType().getFieldNames().forEach(name -> columns.add(new Column(table, name)));
    }
  }

  /** Rewrites the clauses of a SELECT whose FROM has been validated. */
  void rewrite(SqlSelect select) {
    SqlNodeList items = select.getSelectList();
    List<SqlIdentifier> aliases =
        items.stream()
            .filter(item -> item.getKind() == SqlKind.AS)
            .map(item -> ((SqlCall) item).<SqlIdentifier>operand(1))
            .toList();
    Optional.ofNullable(select.getOrderList())
        .ifPresent(keys -> keys.replaceAll(key -> sortKey(byPosition(key, items), aliases)));
    if (hasCaseVariants()) {
      items.replaceAll(this::qualify);
      Optional.ofNullable(select.getWhere()).ifPresent(where -> select.setWhere(qualify(where)));
      Optional.ofNullable(select.getGroup()).ifPresent(keys -> keys.replaceAll(this::qualify));
      Optional.ofNullable(select.getHaving())
          .ifPresent(having -> select.setHaving(qualify(having)));
    }
  }

  /** Turns a sort key into a position if several items have its name, and only one in its case. */
  private static SqlNode byPosition(SqlNode key, List<SqlNode> items) {
    if (!(SqlNodeFactory.stripDirection(key) instanceof SqlIdentifier name && name.isSimple())) {
      return key;
    }
    List<String> names =
        items.stream().map(item -> Objects.toString(SqlValidatorUtil.alias(item), "")).toList();
    boolean hasVariants = names.stream().filter(name.getSimple()::equalsIgnoreCase).count() > 1;
    boolean hasStar =
        items.stream().anyMatch(item -> item instanceof SqlIdentifier all && all.isStar());
    String position = Integer.toString(names.indexOf(name.getSimple()) + 1);
    return hasVariants && !hasStar && Collections.frequency(names, name.getSimple()) == 1
        ? ColumnReferenceReplacer.replace(
            key, unused -> SqlLiteral.createExactNumeric(position, name.getParserPosition()))
        : key;
  }

  /** An alias takes a sort key from a column only if PostgreSQL would see the same name in both. */
  private SqlNode sortKey(SqlNode key, List<SqlIdentifier> aliases) {
    if (!(SqlNodeFactory.stripDirection(key) instanceof SqlIdentifier name && name.isSimple())) {
      return qualify(key);
    }
    List<SqlIdentifier> candidates =
        Identifiers.matching(name.getSimple(), aliases, SqlIdentifier::getSimple);
    if (candidates.isEmpty()) {
      return qualify(key);
    } else if (candidates.stream()
        .anyMatch(alias -> alias.names.equals(name.names) || folded(alias).equals(folded(name)))) {
      return key;
    }
    List<Column> found = Identifiers.matching(folded(name), columns, Column::name);
    return found.size() == 1
            && (found.get(0).name().equals(folded(name))
                || found.get(0).name().equals(name.getSimple()))
        ? ColumnReferenceReplacer.replace(key, unused -> qualified(found.get(0), name))
        : key;
  }

  SqlNode qualify(SqlNode expression) {
    return !hasCaseVariants()
        ? expression
        : ColumnReferenceReplacer.replace(
            expression,
            name -> {
              List<Column> found = Identifiers.matching(name.getSimple(), columns, Column::name);
              return found.size() == 1 ? qualified(found.get(0), name) : name;
            });
  }

  private boolean hasCaseVariants() {
    Map<String, String> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    return columns.stream()
        .anyMatch(
            column ->
                !spellings
                    .computeIfAbsent(column.name(), first -> column.name())
                    .equals(column.name()));
  }

  private static SqlNode qualified(Column column, SqlIdentifier name) {
    return column.table().isEmpty()
        ? name
        : new SqlIdentifier(List.of(column.table(), column.name()), name.getParserPosition());
  }
}
