package dev.duroc.translate.pig.plan;

import dev.duroc.algebra.Plans;
import dev.duroc.algebra.RexTrees;
import dev.duroc.algebra.Subquery;
import dev.duroc.optimize.GroupingSets;
import dev.duroc.optimize.subquery.Laterals;
import dev.duroc.optimize.subquery.Subqueries;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;

/** The second pass: takes subqueries out of expressions, and groups once for each grouping set. */
final class Unnesting extends Rewriter {
  private final Facts facts;

  Unnesting(Captions captions, Facts facts) {
    super(captions);
    this.facts = facts;
  }

  @Override
  RelNode rewrite(RelNode written) {
    RelNode node = withInputs(written);
    if (node instanceof Aggregate aggregate) {
      RelNode ranked = OrderedAggregates.reduce(aggregate, captions);
      return ranked != node
          ? apply(ranked)
          : GroupingSets.areIn(aggregate) ? Levels.expand(aggregate, captions) : node;
    } else if (node instanceof Correlate lateral) {
      return Laterals.join(lateral);
    } else if (RexTrees.find(node, part -> Subquery.of(part) != null).isEmpty()) {
      return node;
    } else if (node instanceof Filter filter) {
      return filter(filter.getInput(), filter.getCondition());
    } else if (node instanceof Project project) {
      Host host = new Host(project.getInput(), this, facts);
      List<RexNode> fields = host.replaceIn(project.getProjects());
      return captions.copy(project, Plans.project(host.plan(), fields, project.getRowType()));
    }
    Join join = (Join) node;
    if (join.getJoinType() != JoinRelType.INNER) {
      return Subqueries.remove(join, this::apply);
    }
    RelNode product = Plans.join(join.getLeft(), join.getRight(), JoinRelType.INNER, List.of());
    return filter(captions.copy(join, product), join.getCondition());
  }

  private RelNode filter(RelNode input, RexNode condition) {
    List<RexNode> tests = RelOptUtil.conjunctions(condition);
    Host host =
        new Host(
            Plans.filter(
                input, tests.stream().filter(test -> !Subqueries.hasSubquery(test)).toList()),
            this,
            facts);
    tests.stream().filter(Subqueries::hasSubquery).forEach(host::keepWhere);
    return host.plan();
  }
}
