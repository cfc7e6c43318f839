package dev.duroc.sql;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.KeyedInput;
import dev.duroc.algebra.RecursiveUnion;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.algebra.Subquery;
import dev.duroc.algebra.ZeroKeys;
import dev.duroc.sql.dialect.DialectPlanRewriter;
import dev.duroc.sql.function.cast.SqlCasts;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Makes a query's comparisons, sorts, groups and windows take -0 for 0, by using {@link ZeroKeys}.
 */
final class NegativeZeros extends QueryRewriter {
  private static final JavaMethodOperator REQUIRE_UNSIGNED =
      JavaMethodOperator.of(ZeroKeys.NAME, ZeroKeys.class, "requireUnsigned");

  private final RexBuilder rex;

  /** Whether -0 prints as such, which it does only in PostgreSQL's dialect. */
  private final boolean visible;

  NegativeZeros(
      RexBuilder rex,
      boolean visible,
      Set<RelNode> relations,
      DialectPlanRewriter.Origins origins) {
    super(relations, origins);
    this.rex = rex;
    this.visible = visible;
  }

  /** The plan with 0 for each -0 in its fields. */
  static RelNode hidden(RelNode plan) {
    return mapFields(plan, field -> ZeroKeys.key(field, plan.getCluster().getRexBuilder()));
  }

  @Override
  RelNode rewrite(RelNode original, RelNode node) {
    if (node instanceof Aggregate aggregate) {
      return ZeroKeys.aggregate(aggregate);
    } else if (node instanceof Sort sort && !sort.getCollation().getKeys().isEmpty()) {
      // Ties in the last key may come in any order.
      KeyedInput input = new KeyedInput(sort.getInput(), this::key);
      List<RelFieldCollation> order = new ArrayList<>(sort.getCollation().getFieldCollations());
      order
          .subList(0, order.size() - 1)
          .replaceAll(key -> key.withFieldIndex(input.keyOf(key.getFieldIndex())));
      return input.sort(sort, RelCollations.of(order));
    } else if (node instanceof RecursiveUnion union
        && union.distinct()
        && ZeroKeys.isSigned(union.getRowType())) {
      return union.copy(
          union.getTraitSet(),
          Lists.transform(union.getInputs(), input -> mapFields(input, this::requireUnsigned)));
    }
    return node.accept(new ExpressionRewriter());
  }

  private RexNode key(RexNode value) {
    return ZeroKeys.key(value, rex);
  }

  private RexNode requireUnsigned(RexNode value) {
    return !visible || !ZeroKeys.isSigned(value.getType())
        ? key(value)
        : REQUIRE_UNSIGNED
            .binding("a recursive UNION without ALL")
            .call(rex, value.getType(), List.of(value));
  }

  private static RelNode mapFields(RelNode plan, UnaryOperator<RexNode> change) {
    List<RexNode> fields = RelNodes.fields(plan).stream().map(change).toList();
    return fields.equals(RelNodes.fields(plan))
        ? plan
        : RelNodes.project(plan, fields, plan.getRowType());
  }

  /** Whether a comparison with a constant gives the same answer for -0 as for 0. */
  private static boolean ignoresSign(RexCall comparison) {
    List<RexNode> sides = comparison.getOperands();
    if (SqlCasts.constant(sides.get(1)) instanceof Number constant) {
      return constant.doubleValue() != 0
          || (Double.compare(constant.doubleValue(), 0) == 0
              && comparison.isA(EnumSet.of(SqlKind.GREATER_THAN, SqlKind.LESS_THAN_OR_EQUAL)));
    }
    return SqlCasts.constant(sides.get(0)) instanceof Number constant
        && constant.doubleValue() != 0;
  }

  private final class ExpressionRewriter extends RexShuttle {
    @Override
    public RexNode visitCall(RexCall original) {
      if (original.isA(SqlKind.SEARCH)
          && ZeroKeys.isSigned(original.getOperands().get(0).getType())) {
        return RexUtil.expandSearch(rex, null, original).accept(this);
      }
      RexCall call = (RexCall) super.visitCall(original);
      Subquery subquery = Subquery.of(call);
      if (subquery != null) {
        return subquery(call, subquery);
      } else if (call.getOperands().stream()
          .noneMatch(operand -> ZeroKeys.isSigned(operand.getType()))) {
        return call;
      }
      boolean needsKeys =
          call.isA(SqlKind.BINARY_COMPARISON)
              ? !ignoresSign(call)
              : !visible && SqlTypeUtil.isCharacter(call.getType());
      return needsKeys ? call.clone(call.getType(), keys(call.getOperands())) : call;
    }

    private RexNode subquery(RexCall call, Subquery subquery) {
      RelNode plan = NegativeZeros.this.apply(subquery.plan());
      return subquery.with(
          call,
          subquery.form() == Subquery.Form.SOME ? hidden(plan) : plan,
          RelNodes.concat(keys(subquery.compared(call)), subquery.outerValues(call)));
    }

    @Override
    public RexNode visitOver(RexOver original) {
      RexOver over = (RexOver) super.visitOver(original);
      RexWindow window = over.getWindow();
      List<RexNode> operands =
          over.isDistinct() && ZeroKeys.countsRepeats(over.getAggOperator())
              ? keys(over.getOperands())
              : over.getOperands();
      ImmutableList<RexFieldCollation> order =
          window.orderKeys.stream()
              .map(each -> new RexFieldCollation(key(each.left), each.right))
              .collect(toImmutableList());
      List<RexNode> partition = keys(window.partitionKeys);
      return operands.equals(over.getOperands())
              && partition.equals(window.partitionKeys)
              && order.equals(window.orderKeys)
          ? over
          : RexTrees.withWindow(over, over.getAggOperator(), operands, partition, order, rex);
    }

    private List<RexNode> keys(List<RexNode> values) {
      return values.stream().map(NegativeZeros.this::key).toList();
    }
  }
}
