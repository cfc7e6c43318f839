package dev.duroc.translate.pig.plan;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.function.SourcePosition;
import dev.duroc.sql.function.cast.SqlCasts;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Computes once a call that a SELECT list and its WHERE make several times. The call is then made
 * for rows that the query might have spared, so only those that cannot fail are moved.
 */
final class RepeatedCallPass extends RewritePass {
  private static final int MIN_USES = 3;
  private static final Pattern WORTH_A_COLUMN =
      Pattern.compile("STRPOS|LEFT|RIGHT|DATEDIFF|MONTHS_BETWEEN");
  private static final Pattern HARMLESS =
      Pattern.compile("UPPER|LOWER|\\$COLLATION_KEY|LOCALTIMESTAMP|DATE_TRUNC");

  private final ColumnUsageAnalysis usages;

  RepeatedCallPass(NodeComments comments, ColumnUsageAnalysis usages) {
    super(comments);
    this.usages = usages;
  }

  @Override
  RelNode rewrite(RelNode node) {
    if (!(node instanceof Project project)
        || RexUtil.isIdentity(project.getProjects(), project.getInput().getRowType())) {
      return withInputs(node);
    }
    Filter filter =
        project.getInput() instanceof Filter below && usages.consumers(below) == 1 ? below : null;
    List<RexNode> expressions =
        new ArrayList<>(
            Lists.transform(usages.of(project).used().asList(), project.getProjects()::get));
    if (filter != null) {
      expressions.addAll(new LinkedHashSet<>(RelOptUtil.conjunctions(filter.getCondition())));
    }
    List<RexNode> repeated = repeatedIn(expressions);
    if (repeated.isEmpty()) {
      return withInputs(node);
    }
    RelNode input = apply(filter == null ? project.getInput() : filter.getInput());
    int width = RelNodes.width(input);
    List<String> names = new ArrayList<>(input.getRowType().getFieldNames());
    repeated.forEach(call -> names.add("$repeated" + names.size()));
    RelNode rows =
        comments.add(
            LogicalProject.create(
                input,
                List.of(),
                RelNodes.concat(RelNodes.fields(input), repeated),
                names,
                Set.of()),
            NodeComment.of("Compute once what the query uses several times."));
    RexShuttle reuse =
        RexTrees.replacing(
            part ->
                repeated.contains(part)
                    ? new RexInputRef(width + repeated.indexOf(part), part.getType())
                    : null);
    if (filter != null) {
      rows =
          comments.copy(
              filter, filter.copy(filter.getTraitSet(), rows, filter.getCondition().accept(reuse)));
    }
    return comments.copy(
        project,
        project.copy(
            project.getTraitSet(), rows, reuse.apply(project.getProjects()), project.getRowType()));
  }

  private static List<RexNode> repeatedIn(List<RexNode> expressions) {
    // A dialect's definition of a function may copy its arguments, so count the places in the SQL.
    SetMultimap<RexNode, Span> uses = LinkedHashMultimap.create();
    RexTrees.replacing(
            part -> {
              if (!isMovable(part)) {
                return null;
              }
              uses.put(part, SourcePosition.of(part));
              return part;
            })
        .apply(expressions);
    return uses.keySet().stream()
        .filter(call -> uses.get(call).size() >= (isLong(call) ? 2 : MIN_USES))
        .toList();
  }

  private static boolean isLong(RexNode call) {
    return ((RexCall) call).getOperator().getName().equals("MONTHS_BETWEEN");
  }

  private static boolean isMovable(RexNode value) {
    return value instanceof RexCall call
        && WORTH_A_COLUMN.matcher(call.getOperator().getName()).matches()
        && !RelOptUtil.InputFinder.bits(call).isEmpty()
        && call.getOperands().stream().allMatch(RepeatedCallPass::cannotFail);
  }

  private static boolean cannotFail(RexNode value) {
    return PlanProperties.column(value).isPresent()
        || SqlCasts.constant(value) != null
        || (value instanceof RexCall call
            && (HARMLESS.matcher(call.getOperator().getName()).matches()
                || (call.isA(SqlKind.CAST)
                    && SqlTypeUtil.isDatetime(call.getOperands().get(0).getType())))
            && call.getOperands().stream().allMatch(RepeatedCallPass::cannotFail));
  }
}
