package dev.duroc.translate.pig;

import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.translate.pig.expression.Term;
import dev.duroc.translate.pig.expression.Terms;
import dev.duroc.translate.pig.plan.Caption;
import dev.duroc.translate.pig.plan.Demand;
import dev.duroc.translate.pig.plan.Facts;
import dev.duroc.translate.pig.plan.JoinKeys;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** WHERE and HAVING become FILTER. */
final class Filters {
  private Filters() {}

  static Relation translate(Filter filter, Translation translation) {
    Script script = translation.script();
    List<RexNode> tests = RelOptUtil.conjunctions(filter.getCondition());
    ImmutableBitSet read = RelOptUtil.InputFinder.bits(filter.getCondition());
    Relation input = translation.rows(filter.getInput()).open(script);
    if (!canTest(input, read, translation.demand(filter))) {
      input = input.computed("computed", script);
    }
    Caption caption = translation.captions().ofTests(tests).and(translation.caption(filter));
    script.say(caption);
    Terms terms = input.terms(script);
    Term test =
        tests.stream()
            .map(part -> terms.translate(JoinKeys.withoutIsTrue(part)))
            .reduce(Term.literal(true), Term::and);
    String alias =
        script.assign(
            caption.aliasOr(Naming.filtered(tests, input, script::isFree)),
            input.subject(),
            new Operator.Filter(Span.NOWHERE, Name.of(input.alias()), test.condition()));
    return input.as(alias).with(withoutNulls(input.columns(), filter.getCondition()));
  }

  /** The columns of the rows that have passed a test. */
  static SortedMap<Integer, Relation.Column> withoutNulls(
      SortedMap<Integer, Relation.Column> columns, RexNode test) {
    SortedMap<Integer, Relation.Column> passed = new TreeMap<>(columns);
    passed.replaceAll(
        (index, column) ->
            index >= 0 && Facts.rejectsNull(test, ImmutableBitSet.of(index))
                ? column.with(column.term().notNull())
                : column);
    return passed;
  }

  /** Whether to test the rows as they are, and leave their FOREACH until after. */
  private static boolean canTest(Relation input, ImmutableBitSet read, Demand demand) {
    if (input.pending().grouped()) {
      return input.pending().steps().isEmpty() && !read.intersects(demand.used());
    }
    return input.only(read).columns().values().stream().allMatch(Projections::isCheap);
  }
}
