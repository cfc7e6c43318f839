package dev.duroc.translate.sql;

import static dev.duroc.builtin.form.Dialect.HIVE;
import static dev.duroc.builtin.form.Dialect.SNOWFLAKE;
import static dev.duroc.builtin.form.Dialect.SPARK;
import static java.util.Objects.requireNonNull;

import dev.duroc.builtin.Aggregation;
import dev.duroc.builtin.type.Kind;
import dev.duroc.latin.plan.Term;
import dev.duroc.translate.sql.query.Expr;
import dev.duroc.translate.sql.query.Select;
import dev.duroc.translate.sql.query.Source;
import dev.duroc.translate.sql.query.Table;
import dev.duroc.translate.sql.scalar.Aggregates;
import dev.duroc.translate.sql.scalar.Choices;
import dev.duroc.translate.sql.scalar.Conversions;
import dev.duroc.translate.sql.scalar.Operators;
import dev.duroc.translate.sql.scalar.Phrasing;
import dev.duroc.translate.sql.scalar.Refusal;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.JoinRelType;
import org.jspecify.annotations.Nullable;

/** Reduces a bag to one value: by the GROUP BY at hand, by a window, a join or a subquery. */
record Folds(Scope scope) {
  /**
   * The rows of a linked bag, from which a frame takes any number of aggregates.
   *
   * @param table has a row for each group; null if the frame's own rows are the bag's
   */
  record Totals(Bag bag, @Nullable Table table, @Nullable Source source) {}

  /** A value that is worked out from a bag's rows, and what it is for an empty bag. */
  private interface Reduction {
    Expr of(Bag bag, UnaryOperator<Expr> finish);
  }

  Expr aggregate(Term.Fold fold) {
    Aggregation function = fold.function();
    return reduce(
        fold.bag(),
        /* windowed= */ true,
        function.counts() ? Expr.number(0) : null,
        (given, finish) -> {
          boolean once =
              function != Aggregation.COUNT_STAR
                  && scope
                          .columns(given.distinct() ? given.tuple() : new Value.Tuple(List.of()))
                          .size()
                      == 1;
          if (given.distinct() && !once) {
            given.frame().requireUngrouped();
          }
          Aggregates aggregates =
              new Aggregates(given.frame().sql(), given.conditions(), given.distinct());
          Value first =
              function == Aggregation.COUNT_STAR
                  ? given.tuple()
                  : new Tuples(scope).field(given.tuple(), 0);
          if (function == Aggregation.COUNT_STAR
              || (function.counts()
                  && (first instanceof Value.Tuple || first instanceof Value.Grouped))) {
            return finish.apply(aggregates.countRows());
          }
          Expr value = first.expr();
          if (function == Aggregation.COUNT && Scope.nameOf(fold.bag()).isEmpty()) {
            scope.sql().note("Pig's COUNT skips the rows whose first field is NULL.");
          }
          Expr call = finish.apply(aggregates.of(function, fold.kind(), value));
          Grouping.AtHand groups =
              given.reach() == Bag.Reach.AT_HAND ? given.frame().groups() : null;
          call = function == Aggregation.SUM ? aggregates.narrowed(call, value) : call;
          return groups == null
              ? call
              : groups.corrected(call, value, given.conditions(), function.counts());
        });
  }

  /** BagToString. */
  Expr joined(Term bag, Expr delimiter) {
    return listed(bag, delimiter, fields -> interleaved(fields, "null", delimiter));
  }

  /** A bag as DUMP prints it. */
  Expr printed(Term bag) {
    Expr tuples =
        listed(
            bag,
            Expr.text(","),
            fields ->
                List.of(
                    Expr.text("("),
                    scope.sql().concat(interleaved(fields, "", Expr.text(","))),
                    Expr.text(")")));
    return scope.sql().concat(List.of(Expr.text("{"), tuples, Expr.text("}")));
  }

  /** The term that is left of one when its steps are taken off, as the key of its totals. */
  List<Object> keyOf(Term term) {
    return List.of(base(term), scope.rows());
  }

  static Term base(Term term) {
    return Bags.isStep(term) ? base(term.operands().get(0)) : term;
  }

  private Expr listed(Term term, Expr delimiter, UnaryOperator<List<Expr>> pieces) {
    return reduce(
        term,
        /* windowed= */ false,
        Expr.text(""),
        (bag, finish) -> {
          if (bag.distinct() || (bag.frame().groups() != null && bag.frame().groups().isCube())) {
            bag.frame().requireUngrouped();
          }
          Phrasing sql = bag.frame().sql();
          Expr text = sql.concat(pieces.apply(scope.columns(bag.tuple())));
          return Choices.coalesce(
              finish.apply(
                  new Aggregates(sql, bag.conditions(), false)
                      .list(text, delimiter, bag.order().in(bag.frame()))),
              Expr.text(""));
        });
  }

  private List<Expr> interleaved(List<Expr> fields, String ifNull, Expr delimiter) {
    return fields.stream()
        .map(
            field ->
                Choices.coalesce(
                    new Conversions(scope.sql()).cast(field, Kind.CHARARRAY), Expr.text(ifNull)))
        .flatMap(text -> Stream.of(delimiter, text))
        .skip(1)
        .toList();
  }

  private Expr reduce(Term term, boolean windowed, @Nullable Expr ifEmpty, Reduction reduction) {
    Frame frame = scope.frame();
    Bags bags = new Bags(scope);
    if (frame.groups() != null) {
      return reduction.of(bags.of(term), call -> call);
    }
    Totals totals = frame.totals().get(keyOf(term));
    if (totals != null && totals.table() == null && windowed) {
      List<Expr> keys = totals.bag().keys();
      return reduction.of(
          steps(term, totals.bag()), call -> frame.sql().over(call, keys, List.of()));
    } else if (totals == null || totals.table() == null) {
      Bag base = bags.of(base(term)).settled();
      if (base.reach() == Bag.Reach.LATERAL) {
        return subquery(steps(term, base).filtered(), reduction);
      }
      totals = join(base.filtered());
      frame.totals().put(keyOf(term), totals);
    }
    Expr value = reduction.of(steps(term, totals.bag()), call -> call);
    Expr total =
        requireNonNull(totals.source())
            .get(requireNonNull(totals.table()).offer(Export.nameOf(value), List.of(value)));
    return ifEmpty == null ? total : Choices.coalesce(total, ifEmpty);
  }

  private Bag steps(Term term, Bag base) {
    return Bags.isStep(term)
        ? new Bags(scope).step((Term.Apply) term, steps(term.operands().get(0), base))
        : base;
  }

  private Totals join(Bag bag) {
    bag.frame().select().groupBy().addAll(bag.keys());
    Export export = new Export(Table.named(bag.name() + "_totals", List.of(bag.frame().select())));
    Source source = new Source(export.table(), null, true);
    List<Expr> on =
        IntStream.range(0, bag.keys().size())
            .mapToObj(
                i ->
                    scope
                        .sql()
                        .same(source.adopt(export.offered(bag.keys().get(i))), bag.link().get(i)))
            .toList();
    scope.frame().select().from().add(new Select.Join(JoinRelType.LEFT, source, on));
    return new Totals(bag, export.table(), source);
  }

  private Expr subquery(Bag bag, Reduction reduction) {
    if (scope.sql().isIn(SPARK, HIVE, SNOWFLAKE) || bag.frame().select().from().isEmpty()) {
      throw Refusal.in(scope.sql().dialect(), "an aggregate of a bag that is made of one row")
          .fix("FLATTEN the bag, and GROUP its rows")
          .toException();
    }
    Expr value = Expr.Subquery.of(bag.frame().select(), reduction.of(bag, call -> call));
    return bag.isNull() == null
        ? value
        : Choices.of(List.of(Operators.not(bag.isNull()), value), Expr.nullOf(value.kind()));
  }
}
