package dev.duroc.latin.lower;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.duroc.algebra.Flatten;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundGenerate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/** A Calcite plan, with the mapping that lowers bound expressions over its rows. */
record LoweredRelation(RelNode plan, ExpressionLowering expressions) {
  /** Wraps a plan whose leading columns hold {@code row}. */
  static LoweredRelation of(RelNode plan, BoundExpression.Row row) {
    ExpressionLowering none =
        new ExpressionLowering(plan.getCluster().getRexBuilder(), expression -> null);
    return new LoweredRelation(plan, none.with(row, none.row(row.type(), columns(plan))));
  }

  static List<RexNode> columns(RelNode plan) {
    return List.copyOf(plan.getCluster().getRexBuilder().identityProjects(plan.getRowType()));
  }

  static RelNode project(RelNode input, List<RexNode> columns, @Nullable List<String> names) {
    boolean same =
        RexUtil.isIdentity(columns, input.getRowType())
            && (names == null || names.equals(input.getRowType().getFieldNames()));
    return same ? input : LogicalProject.create(input, List.of(), columns, names, Set.of());
  }

  LoweredRelation filter(BoundExpression condition) {
    return new LoweredRelation(
        LogicalFilter.create(plan, expressions.lower(condition)), expressions);
  }

  /** Projects {@code tuple} as the rows of a relation. */
  RelNode output(BoundExpression tuple) {
    return project(plan, expressions.columns(tuple), PigRelTypes.names(tuple.type().fields()));
  }

  /** Lowers a GENERATE over these rows. */
  RelNode generate(BoundGenerate generate) {
    List<BoundGenerate.Unnest> unnests = generate.unnests();
    if (unnests.isEmpty()) {
      return output(generate.tuple());
    }
    // Everything else is evaluated once per input row, before the bags are flattened.
    RexBuilder rex = plan.getCluster().getRexBuilder();
    LoopInvariants loopInvariants =
        new LoopInvariants(
            expressions, Lists.transform(unnests, BoundGenerate.Unnest::row), unnests.size());
    ExpressionLowering after = new ExpressionLowering(rex, loopInvariants);
    List<RexNode> before = new ArrayList<>();
    for (BoundGenerate.Unnest unnest : unnests) {
      RexNode bag = expressions.lower(unnest.bag());
      RelDataType tuple =
          rex.getTypeFactory()
              .enforceTypeWithNullability(requireNonNull(bag.getType().getComponentType()), true);
      after = after.with(unnest.row(), new RexInputRef(before.size(), tuple));
      before.add(bag);
    }
    List<RexNode> columns = after.columns(generate.tuple());
    before.addAll(loopInvariants.values());
    RelNode flattened = project(plan, before, null);
    for (int i = 0; i < unnests.size(); i++) {
      flattened = new Flatten(flattened, i);
    }
    return project(flattened, columns, PigRelTypes.names(generate.tuple().type().fields()));
  }
}
