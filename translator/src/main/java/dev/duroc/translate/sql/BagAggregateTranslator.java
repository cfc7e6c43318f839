package dev.duroc.translate.sql;

import static dev.duroc.builtin.template.TargetDialect.HIVE;
import static dev.duroc.builtin.template.TargetDialect.SNOWFLAKE;
import static dev.duroc.builtin.template.TargetDialect.SPARK;
import static java.util.Objects.requireNonNull;

import dev.duroc.builtin.BagAggregate;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.latin.plan.BagPipeline;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.translate.sql.query.Expr;
import dev.duroc.translate.sql.query.FromItem;
import dev.duroc.translate.sql.query.Select;
import dev.duroc.translate.sql.query.SqlTable;
import dev.duroc.translate.sql.scalar.CaseTranslator;
import dev.duroc.translate.sql.scalar.ExprBuilder;
import dev.duroc.translate.sql.scalar.PigCastTranslator;
import dev.duroc.translate.sql.scalar.ScalarOperatorTranslator;
import dev.duroc.translate.sql.scalar.SqlAggregateBuilder;
import dev.duroc.translate.sql.scalar.TranslationErrors;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.JoinRelType;
import org.jspecify.annotations.Nullable;

/** Reduces a bag to one value: by the GROUP BY at hand, by a window, a join or a subquery. */
record BagAggregateTranslator(ExpressionTranslator expressions) {
  /**
   * The rows of a linked bag, from which a frame takes any number of aggregates.
   *
   * @param table has a row for each group; null if the frame's own rows are the bag's
   */
  record Totals(BagQuery bag, @Nullable SqlTable table, @Nullable FromItem source) {}

  /** A value that is worked out from a bag's rows, and what it is for an empty bag. */
  private interface Reduction {
    Expr of(BagQuery bag, UnaryOperator<Expr> finish);
  }

  Expr aggregate(BoundExpression.Fold fold) {
    BagAggregate function = fold.function();
    return reduce(
        fold.bag(),
        /* windowed= */ true,
        function.counts() ? Expr.number(0) : null,
        (given, finish) -> {
          boolean once =
              function != BagAggregate.COUNT_STAR
                  && expressions
                          .columns(
                              given.distinct()
                                  ? given.tuple()
                                  : new TranslatedValue.Tuple(List.of()))
                          .size()
                      == 1;
          if (given.distinct() && !once) {
            given.context().requireUngrouped();
          }
          SqlAggregateBuilder aggregates =
              new SqlAggregateBuilder(given.context().sql(), given.conditions(), given.distinct());
          TranslatedValue first =
              function == BagAggregate.COUNT_STAR
                  ? given.tuple()
                  : new TupleTranslator(expressions).field(given.tuple(), 0);
          if (function == BagAggregate.COUNT_STAR
              || (function.counts()
                  && (first instanceof TranslatedValue.Tuple
                      || first instanceof TranslatedValue.Grouped))) {
            return finish.apply(aggregates.countRows());
          }
          Expr value = first.expr();
          if (function == BagAggregate.COUNT && ExpressionTranslator.nameOf(fold.bag()).isEmpty()) {
            expressions.sql().note("Pig's COUNT skips the rows whose first field is NULL.");
          }
          Expr call = finish.apply(aggregates.of(function, fold.kind(), value));
          GroupTranslator.AtHand groups =
              given.reach() == BagQuery.Reach.AT_HAND ? given.context().groups() : null;
          call = function == BagAggregate.SUM ? aggregates.narrowed(call, value) : call;
          return groups == null
              ? call
              : groups.corrected(call, value, given.conditions(), function.counts());
        });
  }

  /** BagToString. */
  Expr joined(BoundExpression bag, Expr delimiter) {
    return listed(bag, delimiter, fields -> interleaved(fields, "null", delimiter));
  }

  /** A bag as DUMP prints it. */
  Expr printed(BoundExpression bag) {
    Expr tuples =
        listed(
            bag,
            Expr.text(","),
            fields ->
                List.of(
                    Expr.text("("),
                    expressions.sql().concat(interleaved(fields, "", Expr.text(","))),
                    Expr.text(")")));
    return expressions.sql().concat(List.of(Expr.text("{"), tuples, Expr.text("}")));
  }

  /** The term that is left of one when its steps are taken off, as the key of its totals. */
  List<Object> keyOf(BoundExpression expression) {
    return List.of(base(expression), expressions.rows());
  }

  static BoundExpression base(BoundExpression expression) {
    return BagTranslator.pipeline(expression).source();
  }

  private Expr listed(
      BoundExpression expression, Expr delimiter, UnaryOperator<List<Expr>> pieces) {
    return reduce(
        expression,
        /* windowed= */ false,
        Expr.text(""),
        (bag, finish) -> {
          if (bag.distinct()
              || (bag.context().groups() != null && bag.context().groups().isCube())) {
            bag.context().requireUngrouped();
          }
          ExprBuilder sql = bag.context().sql();
          Expr text = sql.concat(pieces.apply(expressions.columns(bag.tuple())));
          return CaseTranslator.coalesce(
              finish.apply(
                  new SqlAggregateBuilder(sql, bag.conditions(), false)
                      .list(text, delimiter, bag.order().in(bag.context()))),
              Expr.text(""));
        });
  }

  private List<Expr> interleaved(List<Expr> fields, String ifNull, Expr delimiter) {
    return fields.stream()
        .map(
            field ->
                CaseTranslator.coalesce(
                    new PigCastTranslator(expressions.sql()).cast(field, TypeKind.CHARARRAY),
                    Expr.text(ifNull)))
        .flatMap(text -> Stream.of(delimiter, text))
        .skip(1)
        .toList();
  }

  private Expr reduce(
      BoundExpression expression, boolean windowed, @Nullable Expr ifEmpty, Reduction reduction) {
    SelectContext context = expressions.context();
    BagTranslator bags = new BagTranslator(expressions);
    if (context.groups() != null) {
      return reduction.of(bags.of(expression), call -> call);
    }
    Totals totals = context.totals().get(keyOf(expression));
    if (totals != null && totals.table() == null && windowed) {
      List<Expr> keys = totals.bag().keys();
      return reduction.of(
          steps(expression, totals.bag()), call -> context.sql().over(call, keys, List.of()));
    } else if (totals == null || totals.table() == null) {
      BagQuery base = bags.of(base(expression)).settled();
      if (base.reach() == BagQuery.Reach.LATERAL) {
        return subquery(steps(expression, base).filtered(), reduction);
      }
      totals = join(base.filtered());
      context.totals().put(keyOf(expression), totals);
    }
    Expr value = reduction.of(steps(expression, totals.bag()), call -> call);
    Expr total =
        requireNonNull(totals.source())
            .get(requireNonNull(totals.table()).offer(OutputColumns.nameOf(value), List.of(value)));
    return ifEmpty == null ? total : CaseTranslator.coalesce(total, ifEmpty);
  }

  private BagQuery steps(BoundExpression expression, BagQuery base) {
    BagQuery bag = base;
    for (BagPipeline.Step step : BagTranslator.pipeline(expression).steps()) {
      bag = new BagTranslator(expressions).step(step.call(), bag);
    }
    return bag;
  }

  private Totals join(BagQuery bag) {
    bag.context().select().groupBy().addAll(bag.keys());
    OutputColumns export =
        new OutputColumns(SqlTable.named(bag.name() + "_totals", List.of(bag.context().select())));
    FromItem source = new FromItem(export.table(), null, true);
    List<Expr> on =
        IntStream.range(0, bag.keys().size())
            .mapToObj(
                i ->
                    expressions
                        .sql()
                        .same(source.adopt(export.offered(bag.keys().get(i))), bag.link().get(i)))
            .toList();
    expressions.context().select().from().add(new Select.Join(JoinRelType.LEFT, source, on));
    return new Totals(bag, export.table(), source);
  }

  private Expr subquery(BagQuery bag, Reduction reduction) {
    if (expressions.sql().isIn(SPARK, HIVE, SNOWFLAKE) || bag.context().select().from().isEmpty()) {
      throw TranslationErrors.in(
              expressions.sql().dialect(), "an aggregate of a bag that is made of one row")
          .fix("FLATTEN the bag, and GROUP its rows")
          .toException();
    }
    Expr value = Expr.Subquery.of(bag.context().select(), reduction.of(bag, call -> call));
    return bag.isNull() == null
        ? value
        : CaseTranslator.of(
            List.of(ScalarOperatorTranslator.not(bag.isNull()), value), Expr.nullOf(value.kind()));
  }
}
