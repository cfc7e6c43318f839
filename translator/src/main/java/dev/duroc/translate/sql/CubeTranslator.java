package dev.duroc.translate.sql;

import static dev.duroc.builtin.template.TargetDialect.BIGQUERY;
import static dev.duroc.builtin.template.TargetDialect.HIVE;
import static dev.duroc.builtin.template.TargetDialect.MYSQL;

import dev.duroc.builtin.template.TargetDialect;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.latin.plan.BoundGenerate;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.translate.sql.query.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Translates Pig's CUBE operator to GROUP BY CUBE or ROLLUP. The binder has lowered it to a FLATTEN
 * of each row's combinations.
 */
final class CubeTranslator {
  private CubeTranslator() {}

  /**
   * Starts a SELECT with one row for each group, if the GROUP comes from a CUBE and the dialect
   * supports it.
   */
  static Optional<SelectContext> open(
      RelationTranslator relations, GroupTranslator grouping, BoundOperator.Group group) {
    TargetDialect dialect = relations.syntax().dialect();
    if (!(group.inputs().get(0).input().node() instanceof BoundOperator.Generate copies)
        || copies.generate().unnests().stream()
            .noneMatch(unnest -> ExpressionTranslator.nameOf(unnest.bag()).matches("CUBE|ROLLUP"))
        || dialect == MYSQL
        || (copies.generate().unnests().size() > 1 && dialect.isOneOf(HIVE, BIGQUERY))) {
      return Optional.empty();
    }
    SelectContext dimensionSelect = relations.rows(copies.input()).open(relations.syntax());
    dimensionSelect
        .sql()
        .note("In a cube NULL means every value, so a NULL string becomes 'unknown'.");
    ExpressionTranslator expressions = relations.scope(copies.input(), dimensionSelect);
    for (BoundGenerate.Unnest unnest : copies.generate().unnests()) {
      expressions =
          expressions.with(
              unnest.row(),
              new TranslatedValue.Tuple(
                  unnest.bag().operands().stream().map(expressions::value).toList()));
    }
    dimensionSelect.set(expressions.value(copies.generate().tuple()), RowOrder.NONE);
    SelectContext context =
        dimensionSelect
            .closeWithOptionalColumns("dimensions", copies.generate().tuple().type().fields())
            .open(relations.syntax());
    List<TranslatedValue> fields = ((TranslatedValue.Tuple) context.row()).fields();
    List<Expr> keys = new ArrayList<>();
    for (BoundGenerate.Unnest unnest : copies.generate().unnests()) {
      List<Expr> set =
          fields.subList(keys.size(), keys.size() + unnest.bag().operands().size()).stream()
              .map(TranslatedValue::expr)
              .toList();
      context
          .select()
          .groupBy()
          .add(
              Expr.of(
                  TypeKind.TUPLE,
                  ExpressionTranslator.nameOf(unnest.bag()) + " ($0)",
                  Expr.list(set)));
      keys.addAll(set);
    }
    GroupTranslator.requireRows(context);
    BagQuery bag =
        new BagQuery(
            "cube",
            BagQuery.Access.GROUP_BY,
            context,
            keys,
            List.of(),
            List.of(),
            context.row(),
            RowOrder.NONE,
            false,
            null);
    TranslatedValue key =
        group.composite()
            ? new TranslatedValue.Tuple(fields.subList(0, keys.size()))
            : fields.get(0);
    context.set(grouping.row(key, keys), RowOrder.ascending(keys, false));
    context.setGroups(new GroupTranslator.CurrentGroups(grouping, List.of(bag), keys));
    return Optional.of(context);
  }
}
