package dev.duroc.translate.pig.plan;

import com.google.common.collect.Lists;
import dev.duroc.algebra.Plans;
import dev.duroc.sql.function.cast.Casts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Util;

/**
 * The last pass: where a row's number serves only to keep the first few, a LIMIT does that.
 *
 * <pre>{@code
 * Filter(number <= 2)
 *   Windowing(number = ROW_NUMBER())   =>   Windowing(limit = 2)
 * }</pre>
 */
final class TopRows extends Rewriter {
  private record Limit(int rows, Caption caption) {}

  private final Demands demands;
  private final Map<RelNode, Limit> limits = new HashMap<>();

  TopRows(Captions captions, Demands demands) {
    super(captions);
    this.demands = demands;
  }

  @Override
  RelNode rewrite(RelNode node) {
    if (node instanceof Filter filter) {
      for (RexNode test : RelOptUtil.conjunctions(filter.getCondition())) {
        List<RexNode> others = new ArrayList<>(RelOptUtil.conjunctions(filter.getCondition()));
        others.remove(test);
        if (becomesLimit(filter, test, others)) {
          return Plans.filter(apply(filter.getInput()), others);
        }
      }
    }
    Limit limit = limits.get(node);
    RelNode planned = withInputs(node);
    return limit == null
        ? planned
        : captions.add(
            ((Windowing) planned).keeping(limit.rows()),
            captions.of(node).resultingIn(limit.caption().quotes()));
  }

  private boolean becomesLimit(Filter filter, RexNode test, List<RexNode> others) {
    RexBuilder rex = filter.getCluster().getRexBuilder();
    List<RexNode> needed =
        Plans.concat(
            others, Lists.transform(demands.of(filter).used().asList(), Plans.fields(filter)::get));
    List<RexNode> all = Plans.concat(List.of(test), needed);
    RelNode below = filter.getInput();
    for (;
        below instanceof Project project && demands.readers(below) == 1;
        below = project.getInput()) {
      all = Plans.over(all, project.getProjects(), rex);
    }
    int number = Plans.width(below) - 1;
    if (!(below instanceof Windowing window)
        || demands.readers(below) != 1
        || window.calls().size() != 1
        || window.calls().get(0).kind() != SqlKind.ROW_NUMBER
        || RelOptUtil.InputFinder.bits(Util.skip(all), null).get(number)) {
      return false;
    }
    int rows = rowsKept(JoinKeys.withoutIsTrue(all.get(0)), number);
    if (rows > 0) {
      limits.put(window, new Limit(rows, captions.ofTests(List.of(test))));
    }
    return rows > 0;
  }

  /** How many rows pass a test of their number, or 0 if it is not that kind of test. */
  private static int rowsKept(RexNode test, int number) {
    if (!(test instanceof RexCall call)
        || call.operandCount() != 2
        || !Facts.column(call.getOperands().get(0)).equals(Optional.of(number))
        || !(Casts.constant(call.getOperands().get(1)) instanceof Number bound)
        || bound.doubleValue() != bound.intValue()) {
      return 0;
    }
    return switch (call.getKind()) {
      case LESS_THAN_OR_EQUAL -> bound.intValue();
      case LESS_THAN -> Math.max(1, bound.intValue()) - 1;
      case EQUALS -> bound.intValue() == 1 ? 1 : 0;
      default -> 0;
    };
  }
}
