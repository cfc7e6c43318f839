package dev.duroc.translate.pig;

import dev.duroc.algebra.RexTrees;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.latin.syntax.StringLiteral;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.translate.pig.expression.EmptyStrings;
import dev.duroc.translate.pig.expression.NullAnalysis;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.plan.ColumnUsage;
import dev.duroc.translate.pig.plan.NodeComment;
import dev.duroc.translate.pig.plan.PlanProperties;
import dev.duroc.translate.pig.plan.SingleRowAssertion;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.commons.lang3.Strings;

/** Translates WHERE and HAVING to FILTER. */
final class FilterTranslator {
  private static final Pattern DATE_LIKE =
      Pattern.compile("\\d{1,4}([-/.])\\d\\d?\\1\\d{1,4}|(19|20)\\d\\d(-[01]\\d|[01]\\d[0-3]\\d)");

  private FilterTranslator() {}

  static PigRelation translate(Filter filter, QueryTranslator translator) {
    Optional<PigRelation> onGroups = SemiJoinTranslator.withFilterOnKey(filter, translator);
    if (onGroups.isPresent()) {
      return onGroups.get();
    }
    PigScriptBuilder script = translator.script();
    List<RexNode> conjuncts = RelOptUtil.conjunctions(filter.getCondition());
    ImmutableBitSet read = RelOptUtil.InputFinder.bits(filter.getCondition());
    ColumnUsage usage = translator.usage(filter);
    PigRelation input = translator.rows(filter.getInput()).ensureFlattened(script);
    if (!canFilterBeforeForeach(
        input,
        read,
        read.cardinality() == 1 && translator.isRearranged(filter)
            ? ImmutableBitSet.of()
            : usage.used())) {
      input = input.ensureFields(script);
    }
    NodeComment comment =
        translator.comments().ofPredicates(conjuncts).and(translator.comment(filter));
    script.comments().add(comment);
    if (input.retain(read).hasEmptyAsNull()) {
      script.note(EmptyStrings.NOTE);
    }
    if (input.retain(read).columns().values().stream()
        .anyMatch(
            column ->
                column.expression().expression() instanceof Expression.Call call
                    && call.function().text().equals("COUNT_STAR"))) {
      script.note(BagAggregate.COUNTS_ROWS);
    }
    if (script.style() == Style.TEXTBOOK) {
      noteDatesAsText(conjuncts, input, script);
    }
    PigExpression predicate =
        UnknownColumns.withoutImpliedCasts(input, conjuncts)
            .rexTranslator(script)
            .condition(conjuncts);
    boolean ofNamedQuery =
        filter.getInput() instanceof Project
            && translator.comments().name(filter.getInput()).isPresent();
    String alias =
        script.assign(
            comment.aliasOr(
                FilterNames.of(conjuncts, input, ofNamedQuery, script.aliases()::isFree)),
            input.subject(),
            new Operator.Filter(Span.NOWHERE, Name.of(input.alias()), predicate.condition()));
    SortedMap<Integer, PigRelation.Column> columns =
        withoutNulls(input.columns(), filter.getCondition());
    // From here on, a column that is only passed through can keep its ''.
    columns.replaceAll(
        (index, column) ->
            index >= 0 && column.expression().isEmptyAsNull() && !usage.inspected().get(index)
                ? column.with(column.expression().notNull())
                : column);
    return input.withAlias(alias).with(columns);
  }

  /** States the format that a column must have if it is compared as text with a date. */
  private static void noteDatesAsText(
      List<RexNode> conjuncts, PigRelation input, PigScriptBuilder script) {
    for (RexNode test : RexTrees.find(conjuncts, part -> part.isA(SqlKind.BINARY_COMPARISON))) {
      List<RexNode> sides = ((RexCall) test).getOperands();
      if (SqlCasts.constant(sides.get(1)) instanceof String text
          && DATE_LIKE.matcher(text).matches()
          && SqlTypeUtil.isCharacter(sides.get(0).getType())) {
        PlanProperties.column(sides.get(0))
            .filter(
                column ->
                    !test.isA(SqlKind.EQUALS)
                        || Strings.CI.contains(input.column(column).name(), "date"))
            .ifPresent(
                column ->
                    script.note(
                        input.column(column).name()
                            + " is compared as text, so its values must have the same format as the date here."));
      }
    }
  }

  /** Marks as not nullable the columns whose NULLs the predicate rejects. */
  static SortedMap<Integer, PigRelation.Column> withoutNulls(
      SortedMap<Integer, PigRelation.Column> columns, RexNode predicate) {
    SortedMap<Integer, PigRelation.Column> passed = new TreeMap<>(columns);
    passed.replaceAll(
        (index, column) ->
            index >= 0 && NullAnalysis.rejectsNull(predicate, ImmutableBitSet.of(index))
                ? column.with(column.expression().notNull())
                : column);
    return passed;
  }

  /**
   * Whether the FILTER should precede the input's pending FOREACH. Of groups, it does not if the
   * FOREACH is to keep what it reads.
   */
  private static boolean canFilterBeforeForeach(
      PigRelation input, ImmutableBitSet read, ImmutableBitSet kept) {
    if (input.pending().grouped()) {
      return input.pending().steps().isEmpty() && !read.intersects(kept);
    }
    return input.retain(read).columns().values().stream().allMatch(ProjectTranslator::isCheap);
  }

  static PigRelation translate(SingleRowAssertion check, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    PigRelation input = translator.rows(check.getInput()).ensureFields("computed", script);
    script
        .comments()
        .explain(
            "A subquery that is used as a value may have only one row. If it has more, SQL stops too.");
    script.add(
        new Statement.Assert(
            Span.NOWHERE,
            Name.of(input.alias()),
            input.rexTranslator(script).translate(check.holds()).condition(),
            StringLiteral.of("a subquery has more than one row")));
    return input;
  }
}
