package dev.duroc.optimize;

import dev.duroc.algebra.Algebra;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.rules.SubQueryRemoveRule;
import org.apache.calcite.sql2rel.TopDownGeneralDecorrelator;
import org.apache.calcite.tools.RelBuilder;

/**
 * Turns subqueries into joins. EXISTS, IN, ANY and ALL become mark joins, which add a field that
 * says whether each left row has a match, or semi and anti joins where only that is asked.
 */
final class Subqueries {
  private static final Phases TO_CORRELATES =
      new Phases(
          Stream.of(
                  SubQueryRemoveRule.Config.FILTER_ENABLE_MARK_JOIN,
                  SubQueryRemoveRule.Config.PROJECT_ENABLE_MARK_JOIN,
                  SubQueryRemoveRule.Config.JOIN)
              .map(config -> config.withRelBuilderFactory(Algebra.BUILDERS).toRule())
              .toList());

  private static final Phases HASH_MARKS = new Phases(List.of(new NullAwareMarkJoinRule()));

  private Subqueries() {}

  static RelNode remove(RelNode plan) {
    RelBuilder builder = Algebra.newBuilder(plan.getCluster());
    return HASH_MARKS.apply(
        TopDownGeneralDecorrelator.decorrelateQuery(
            TO_CORRELATES.apply(plan).accept(new RandomSteps()), builder));
  }
}
