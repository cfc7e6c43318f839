package dev.duroc.translate.sql;

import static java.util.Objects.requireNonNull;

import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.Schema;
import dev.duroc.translate.sql.query.Expr;
import dev.duroc.translate.sql.query.FromItem;
import dev.duroc.translate.sql.query.SqlColumn;
import dev.duroc.translate.sql.query.SqlTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Makes columns of a table out of the values of its one SELECT, and names them. */
final class OutputColumns {
  private final SqlTable table;
  private final FromItem outside;

  OutputColumns(SqlTable table) {
    this.table = table;
    this.outside = new FromItem(table);
  }

  SqlTable table() {
    return table;
  }

  SqlRelation rows(TranslatedValue row, RowOrder order) {
    return new SqlRelation(table, null, row, order.map(this::offered));
  }

  /** The row, with a column for each field. A tuple in it has one for each of its own. */
  TranslatedValue shown(TranslatedValue row, @Nullable Schema schema) {
    return named(row, schema, (name, expr) -> outside.get(table.show(name, List.of(expr))));
  }

  /** The same, where a column is left out if nothing reads it. */
  TranslatedValue offered(TranslatedValue row, @Nullable Schema schema) {
    return named(row, schema, this::offered);
  }

  Expr offered(Expr expr) {
    return offered(nameOf(expr), expr);
  }

  Expr offered(String name, Expr expr) {
    if (expr instanceof Expr.Literal) {
      return expr;
    }
    Optional<SqlColumn> shown =
        table.columns().stream()
            .filter(column -> column.values().equals(List.of(expr)))
            .findFirst();
    return outside.get(shown.orElseGet(() -> table.offer(name, List.of(expr))));
  }

  /** The names of a schema's fields, each without its prefixes unless it needs the last. */
  static List<@Nullable String> namesOf(Schema schema) {
    List<@Nullable String> names = new ArrayList<>();
    for (Field field : schema.withoutPrefixes().fields()) {
      String name = field.name();
      names.add(
          name == null || name.equals("group")
              ? null
              : name.replaceFirst(".*::(?=\\w+::\\w+$)", "").replace("::", "_"));
    }
    return names;
  }

  /** A name for what the script has not named: {@code SUM(qty)} is {@code sum_qty}. */
  static String nameOf(Expr expr) {
    if (expr instanceof Expr.Ref ref) {
      return ref.column().wish();
    } else if (expr instanceof Expr.Subquery subquery) {
      return nameOf(subquery.table().columns().get(0).values().get(0));
    }
    if (!(expr instanceof Expr.Form form) || form.operands().isEmpty()) {
      return "constant";
    }
    if (form.template()
        .matches("(CAST|TRY_CAST|COALESCE|NULLIF|pg_temp\\.to_).*|\\$0 (OVER|COLLATE).*")) {
      return nameOf(form.operands().get(0));
    }
    String function = StringUtils.substringBefore(form.template(), "(");
    if (!function.matches("[A-Z_]+")) {
      return "computed";
    }
    String subject = nameOf(form.operands().get(0));
    return function.toLowerCase(Locale.ROOT)
        + (subject.matches("constant|computed") ? "" : "_" + subject);
  }

  /** Fields come first, so that they get their names before what a bag needs does. */
  private TranslatedValue named(
      TranslatedValue row, @Nullable Schema schema, BiFunction<String, Expr, Expr> column) {
    return withBags(withFields(row, schema, column));
  }

  private TranslatedValue withFields(
      TranslatedValue value, @Nullable Schema schema, BiFunction<String, Expr, Expr> column) {
    if (!(value instanceof TranslatedValue.Tuple tuple)) {
      return value;
    }
    List<@Nullable String> names = schema == null ? List.of() : namesOf(schema);
    List<TranslatedValue> fields = new ArrayList<>();
    for (TranslatedValue field : tuple.fields()) {
      int position = fields.size();
      boolean known = schema != null && position < schema.size();
      if (field instanceof TranslatedValue.Single single) {
        String name = known ? names.get(position) : null;
        fields.add(
            new TranslatedValue.Single(
                column.apply(name == null ? nameOf(single.value()) : name, single.value())));
      } else {
        fields.add(
            withFields(
                field,
                known ? requireNonNull(schema).get(position).type().fields() : null,
                column));
      }
    }
    return new TranslatedValue.Tuple(fields, tuple.ragged());
  }

  private TranslatedValue withBags(TranslatedValue value) {
    if (value instanceof TranslatedValue.Tuple tuple) {
      return new TranslatedValue.Tuple(
          tuple.fields().stream().map(this::withBags).toList(), tuple.ragged());
    }
    return value instanceof TranslatedValue.Single
        ? value
        : value.map(expr -> new TranslatedValue.Single(offered(expr)));
  }
}
