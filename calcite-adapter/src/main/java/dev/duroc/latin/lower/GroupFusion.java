package dev.duroc.latin.lower;

import static dev.duroc.builtin.type.PigType.BOOLEAN;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.Containers;
import dev.duroc.algebra.GroupOrder;
import dev.duroc.builtin.Aggregation;
import dev.duroc.builtin.Casts;
import dev.duroc.builtin.Shapes;
import dev.duroc.builtin.type.Kind;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.latin.plan.Node;
import dev.duroc.latin.plan.Relation;
import dev.duroc.latin.plan.Term;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * Lowers a GROUP whose bag is read only by aggregate functions to an Aggregate, which builds none.
 *
 * <pre>{@code
 * g = GROUP sales BY shop;                       Project(shop, n)
 * t = FOREACH g {                                  GroupOrder
 *   big = FILTER sales BY qty > 5;         =>        Aggregate(shop, n = COUNT(id) FILTER big)
 *   GENERATE group, COUNT(big);                        Project(shop, id, big = qty > 5)
 * };
 * }</pre>
 */
final class GroupFusion {
  /** The tuples of a bag as rows of the GROUP's input: {@code tuple} for those that are kept. */
  private record Tuples(RexNode tuple, @Nullable RexNode kept, boolean distinct) {}

  private final Relation grouped;
  private final Node.Group group;
  private final Term bag;

  GroupFusion(Relation grouped, Node.Group group) {
    this.grouped = grouped;
    this.group = group;
    this.bag = new Term.Get(grouped.row(), 1);
  }

  /** The frame in which {@code terms} read the groups, if they need no bag. */
  Optional<Frame> fuse(Lowering lowering, List<Term> terms) {
    Set<Term> folds = new LinkedHashSet<>();
    if (group.inputs().size() > 1 || !terms.stream().allMatch(term -> needsNoBag(term, folds))) {
      return Optional.empty();
    }
    // The rule for DISTINCT folds twice, which the optimiser cannot do with a user's function.
    if (folds.stream().anyMatch(Term.Algebraic.class::isInstance)
        && folds.stream().anyMatch(fold -> isDistinct(fold.operands().get(0)))) {
      return Optional.empty();
    }
    Node.Keyed keyed = group.inputs().get(0);
    Frame input =
        lowering.frame(
            keyed.input(),
            ImmutableList.<Term>builder().addAll(keyed.keys()).addAll(folds).build());
    Aggregator aggregator = new Aggregator(input.plan(), input.terms().lower(keyed.keys()));
    Map<Term, RexNode> results = new HashMap<>();
    for (Term fold : folds) {
      results.put(
          fold,
          fold instanceof Term.Algebraic call
              ? inSteps(call, input.terms(), aggregator)
              : aggregate((Term.Fold) fold, input.terms(), aggregator));
    }
    RelNode plan = new GroupOrder(aggregator.build(), keyed.keys().size());
    Term key = new Term.Get(grouped.row(), 0);
    List<RexNode> keys = Frame.columns(plan).subList(0, keyed.keys().size());
    results.put(key, group.composite() ? input.terms().row(key.type(), keys) : keys.get(0));
    return Optional.of(
        new Frame(
            plan,
            new Terms(
                plan.getCluster().getRexBuilder(),
                term -> term instanceof Term.Apply ? null : results.get(term))));
  }

  private boolean needsNoBag(Term term, Set<Term> folds) {
    if ((term instanceof Term.Fold fold && streams(fold.bag()))
        || (term instanceof Term.Algebraic call && streams(call.bag()) && keepsAll(call.bag()))) {
      folds.add(term);
      return true;
    }
    return term.equals(new Term.Get(grouped.row(), 0))
        || (!term.equals(grouped.row())
            && term.operands().stream().allMatch(operand -> needsNoBag(operand, folds)));
  }

  /** Whether a bag's tuples can be made one by one from the rows of the GROUP's input. */
  private boolean streams(Term term) {
    if (!(term instanceof Term.Apply call) || call.operands().isEmpty()) {
      return term.equals(bag);
    }
    Term source = call.operands().get(0);
    if (call.operator().equals(Shapes.DISTINCT)) {
      return streams(source);
    }
    boolean maps = call.operator().equals(Containers.MAP);
    if (!maps && !call.operator().equals(Containers.FILTER)) {
      return false;
    }
    Term.Each each = (Term.Each) call.operands().get(1);
    return streams(source)
        && !each.contains(part -> readsAnotherRow(part, each) || Terms.isRandom(part))
        && !(maps && isDistinct(source) && !keepsTheOnlyField(each));
  }

  /** Pig never shows the steps of a user's function a group that has lost all its tuples. */
  private static boolean keepsAll(Term source) {
    return !(source instanceof Term.Apply call)
        || (call.operator().equals(Containers.MAP) && keepsAll(call.operands().get(0)));
  }

  private static boolean readsAnotherRow(Term part, Term.Each each) {
    return part instanceof Term.Row row
        && !row.equals(each.row())
        && !each.contains(inner -> inner instanceof Term.Each loop && loop.row().equals(row));
  }

  private static boolean isDistinct(Term source) {
    return source instanceof Term.Apply call
        && (call.operator().equals(Shapes.DISTINCT) || isDistinct(call.operands().get(0)));
  }

  /** Any other projection of different tuples could make two of them the same. */
  private static boolean keepsTheOnlyField(Term.Each each) {
    Schema fields = each.row().type().fields();
    return fields != null
        && fields.size() == 1
        && each.type().fields() != null
        && each.body().operands().equals(List.of(new Term.Get(each.row(), 0)));
  }

  private Tuples tuples(Term source, Terms terms) {
    if (!(source instanceof Term.Apply call)) {
      return new Tuples(terms.lower(group.inputs().get(0).input().row()), null, false);
    }
    Tuples before = tuples(call.operands().get(0), terms);
    if (call.operator().equals(Shapes.DISTINCT)) {
      return new Tuples(before.tuple, before.kept, true);
    }
    Term.Each each = (Term.Each) call.operands().get(1);
    RexNode body = terms.with(each.row(), before.tuple).lower(each.body());
    return call.operator().equals(Containers.MAP)
        ? new Tuples(body, before.kept, before.distinct)
        : new Tuples(before.tuple, both(terms, before.kept, body), before.distinct);
  }

  private static RexNode both(Terms terms, @Nullable RexNode first, RexNode second) {
    return terms.apply(
        SqlStdOperatorTable.IS_TRUE,
        BOOLEAN,
        List.of(
            first == null
                ? second
                : terms.apply(SqlStdOperatorTable.AND, BOOLEAN, List.of(first, second))));
  }

  private RexNode inSteps(Term.Algebraic call, Terms terms, Aggregator aggregator) {
    RexNode tuple = tuples(call.bag(), terms).tuple;
    RexNode partial = terms.apply(call.steps().first(), PigType.TUPLE, List.of(tuple));
    RexNode merged = aggregator.call(call.steps().merge(), partial, false, null);
    return terms.apply(call.steps().last(), call.type(), List.of(merged));
  }

  private RexNode aggregate(Term.Fold fold, Terms terms, Aggregator aggregator) {
    Tuples tuples = tuples(fold.bag(), terms);
    RexNode kept = tuples.kept;
    boolean distinct = tuples.distinct;
    Term first = new Term.Get(Term.Row.in(fold.bag()), 0);
    RexNode value = onlyIf(terms, kept, terms.field(tuples.tuple, 0), first.type());
    boolean narrow = terms.columns(tuples.tuple).size() == 1 && tuples.tuple.getType().isStruct();
    if (fold.function().counts()
        && distinct
        && (fold.function() == Aggregation.COUNT_STAR || !narrow)) {
      RexNode counted =
          fold.function() == Aggregation.COUNT_STAR
              ? kept
              : both(
                  terms,
                  kept,
                  terms.apply(SqlStdOperatorTable.IS_NOT_NULL, BOOLEAN, List.of(value)));
      return aggregator.count(
          onlyIf(terms, kept, tuples.tuple, fold.bag().type().element()), true, counted);
    }
    return switch (fold.function()) {
      case COUNT_STAR -> aggregator.count(null, false, kept);
      case COUNT -> aggregator.count(value, distinct, kept);
      case MIN -> {
        RexNode least = aggregator.call(SqlStdOperatorTable.MIN, value, false, kept);
        boolean real = fold.kind() == Kind.FLOAT || fold.kind() == Kind.DOUBLE;
        yield real
            ? terms.apply(
                Aggregation.LEAST,
                fold.type(),
                List.of(least, aggregator.call(SqlStdOperatorTable.MAX, value, false, kept)))
            : least;
      }
      case MAX -> aggregator.call(SqlStdOperatorTable.MAX, value, false, kept);
      case SUM -> sum(terms, aggregator, tuples, value, first.type());
      case AVG ->
          terms.apply(
              Aggregation.MEAN,
              fold.type(),
              List.of(
                  sum(terms, aggregator, tuples, value, first.type()),
                  aggregator.count(value, distinct, kept)));
    };
  }

  private static RexNode sum(
      Terms terms, Aggregator aggregator, Tuples tuples, RexNode value, PigType type) {
    PigType total = Aggregation.SUM.result(type.kind()).orElseThrow();
    if (total.is(Kind.LONG)) {
      return aggregator.wrappingSum(value, tuples.distinct, tuples.kept);
    }
    RexNode wide =
        type.equals(total) ? value : terms.apply(Casts.routine(type, total), total, List.of(value));
    return aggregator.call(SqlStdOperatorTable.SUM, wide, tuples.distinct, tuples.kept);
  }

  /** A nested FILTER may be there to keep some rows from a function that would fail on them. */
  private static RexNode onlyIf(Terms terms, @Nullable RexNode kept, RexNode value, PigType type) {
    return kept == null || value instanceof RexInputRef
        ? value
        : terms.apply(
            SqlStdOperatorTable.CASE,
            type,
            List.of(kept, value, terms.lower(new Term.Constant(null, type))));
  }
}
