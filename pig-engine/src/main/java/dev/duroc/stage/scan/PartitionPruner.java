package dev.duroc.stage.scan;

import com.google.common.collect.Lists;
import dev.duroc.algebra.Dataset;
import dev.duroc.algebra.FileScan;
import dev.duroc.runtime.ExecutionContext;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Tests partitions against those of a query's predicates that read only partition keys. */
final class PartitionPruner implements Dataset.PartitionFilter {
  /** For each key, what can be tested once its value is known. */
  private final Map<Integer, ScanExpression> testsByLevel = new HashMap<>();

  PartitionPruner(
      FileScan scan, List<Integer> keys, List<RexNode> predicates, ExecutionContext context) {
    RexBuilder rex = scan.getCluster().getRexBuilder();

    RexNode previous = rex.makeLiteral(true);
    for (int level = 0; level < keys.size(); level++) {
      ImmutableBitSet known = ImmutableBitSet.of(keys.subList(0, level + 1));
      RexNode test =
          RexUtil.composeConjunction(
              rex, Lists.transform(predicates, predicate -> impliedBy(predicate, known, rex)));
      if (!test.equals(previous)) {
        testsByLevel.put(
            level,
            new ScanExpression(
                rex.makeCall(SqlStdOperatorTable.IS_TRUE, test), scan, keys, context));
      }
      previous = test;
    }
  }

  @Override
  public boolean accepts(List<@Nullable Object> leadingValues) {
    return testsByLevel.entrySet().stream()
        .filter(test -> test.getKey() < leadingValues.size())
        .noneMatch(test -> test.getValue().valueOf(leadingValues).equals(Optional.of(false)));
  }

  /** The strongest condition on only some fields that a predicate implies, by its ANDs and ORs. */
  static RexNode impliedBy(RexNode predicate, ImmutableBitSet fields, RexBuilder rex) {
    if (fields.contains(RelOptUtil.InputFinder.bits(predicate))) {
      return predicate;
    } else if (predicate instanceof RexCall call && call.isA(EnumSet.of(SqlKind.AND, SqlKind.OR))) {
      List<RexNode> parts =
          call.getOperands().stream().map(part -> impliedBy(part, fields, rex)).toList();
      return call.isA(SqlKind.AND)
          ? RexUtil.composeConjunction(rex, parts)
          : RexUtil.composeDisjunction(rex, parts);
    }
    return rex.makeLiteral(true);
  }
}
