package dev.duroc.translate.pig;

import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.expression.RexTranslator;
import dev.duroc.translate.pig.plan.ColumnUsage;
import dev.duroc.translate.pig.plan.EquiJoinCondition;
import dev.duroc.translate.pig.plan.NodeComment;
import dev.duroc.translate.pig.plan.PlanProperties;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** WHERE and HAVING become FILTER. */
final class FilterTranslator {
  private FilterTranslator() {}

  static PigRelation translate(Filter filter, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    List<RexNode> tests = RelOptUtil.conjunctions(filter.getCondition());
    ImmutableBitSet read = RelOptUtil.InputFinder.bits(filter.getCondition());
    PigRelation input = translator.rows(filter.getInput()).open(script);
    if (!canTest(input, read, translator.demand(filter))) {
      input = input.computed("computed", script);
    }
    NodeComment comment = translator.comments().ofTests(tests).and(translator.caption(filter));
    script.say(comment);
    RexTranslator expressions = input.terms(script);
    PigExpression test =
        tests.stream()
            .map(part -> expressions.translate(EquiJoinCondition.withoutIsTrue(part)))
            .reduce(PigExpression.literal(true), PigExpression::and);
    String alias =
        script.assign(
            comment.aliasOr(NameSuggester.filtered(tests, input, script::isFree)),
            input.subject(),
            new Operator.Filter(Span.NOWHERE, Name.of(input.alias()), test.condition()));
    return input.as(alias).with(withoutNulls(input.columns(), filter.getCondition()));
  }

  /** The columns of the rows that have passed a test. */
  static SortedMap<Integer, PigRelation.Column> withoutNulls(
      SortedMap<Integer, PigRelation.Column> columns, RexNode test) {
    SortedMap<Integer, PigRelation.Column> passed = new TreeMap<>(columns);
    passed.replaceAll(
        (index, column) ->
            index >= 0 && PlanProperties.rejectsNull(test, ImmutableBitSet.of(index))
                ? column.with(column.expression().notNull())
                : column);
    return passed;
  }

  /** Whether to test the rows as they are, and leave their FOREACH until after. */
  private static boolean canTest(PigRelation input, ImmutableBitSet read, ColumnUsage usage) {
    if (input.pending().grouped()) {
      return input.pending().steps().isEmpty() && !read.intersects(usage.used());
    }
    return input.only(read).columns().values().stream().allMatch(ProjectTranslator::isCheap);
  }
}
