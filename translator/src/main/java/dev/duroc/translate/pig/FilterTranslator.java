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

/** Translates WHERE and HAVING to FILTER. */
final class FilterTranslator {
  private FilterTranslator() {}

  static PigRelation translate(Filter filter, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    List<RexNode> conjuncts = RelOptUtil.conjunctions(filter.getCondition());
    ImmutableBitSet read = RelOptUtil.InputFinder.bits(filter.getCondition());
    PigRelation input = translator.rows(filter.getInput()).ensureFlattened(script);
    if (!canFilterBeforeForeach(input, read, translator.usage(filter))) {
      input = input.ensureFields("computed", script);
    }
    NodeComment comment =
        translator.comments().ofPredicates(conjuncts).and(translator.comment(filter));
    script.addComment(comment);
    RexTranslator expressions = input.rexTranslator(script);
    PigExpression predicate =
        conjuncts.stream()
            .map(part -> expressions.translate(EquiJoinCondition.withoutIsTrue(part)))
            .reduce(PigExpression.literal(true), PigExpression::and);
    String alias =
        script.assign(
            comment.aliasOr(NameSuggester.filtered(conjuncts, input, script::isFree)),
            input.subject(),
            new Operator.Filter(Span.NOWHERE, Name.of(input.alias()), predicate.condition()));
    return input.withAlias(alias).with(withoutNulls(input.columns(), filter.getCondition()));
  }

  /** Marks as not nullable the columns whose NULLs the predicate rejects. */
  static SortedMap<Integer, PigRelation.Column> withoutNulls(
      SortedMap<Integer, PigRelation.Column> columns, RexNode predicate) {
    SortedMap<Integer, PigRelation.Column> passed = new TreeMap<>(columns);
    passed.replaceAll(
        (index, column) ->
            index >= 0 && PlanProperties.rejectsNull(predicate, ImmutableBitSet.of(index))
                ? column.with(column.expression().notNull())
                : column);
    return passed;
  }

  /** Whether the FILTER can precede the input's pending FOREACH. */
  private static boolean canFilterBeforeForeach(
      PigRelation input, ImmutableBitSet read, ColumnUsage usage) {
    if (input.pending().grouped()) {
      return input.pending().steps().isEmpty() && !read.intersects(usage.used());
    }
    return input.retain(read).columns().values().stream().allMatch(ProjectTranslator::isCheap);
  }
}
