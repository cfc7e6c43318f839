package dev.duroc.optimize;

import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Pushes below an operator the predicates that read only fields which it passes through. */
abstract class FilterTransposeRule<R extends SingleRel> extends DurocRule {
  static final int COMPUTED = -1;

  private final Class<R> kind;

  FilterTransposeRule(Class<R> kind, Predicate<R> applies) {
    super(
        filter ->
            filter
                .operand(Filter.class)
                .predicate(DurocRule::isDeterministic)
                .oneInput(input -> input.operand(kind).predicate(applies).anyInputs()));
    this.kind = kind;
  }

  /** The field of the operator's input that one of its own fields copies, or {@link #COMPUTED}. */
  abstract int inputFieldOf(R operator, int field);

  @Override
  public void onMatch(RelOptRuleCall call) {
    Filter filter = call.rel(0);
    R operator = kind.cast(call.rel(1));
    List<RexNode> inputFields = RelNodes.fields(operator.getInput());
    List<RexNode> below = new ArrayList<>();
    List<RexNode> above = new ArrayList<>();
    for (RexNode predicate : RelOptUtil.conjunctions(filter.getCondition())) {
      // A predicate that may fail does not pass one that stays above, which may be its guard.
      if ((above.isEmpty() || cannotFail(predicate))
          && RelOptUtil.InputFinder.bits(predicate).asList().stream()
              .allMatch(field -> inputFieldOf(operator, field) != COMPUTED)) {
        below.add(
            RexTrees.replace(
                predicate,
                part ->
                    part instanceof RexInputRef field
                        ? inputFields.get(inputFieldOf(operator, field.getIndex()))
                        : null));
      } else {
        above.add(predicate);
      }
    }
    if (!below.isEmpty()) {
      RelNode filtered = call.builder().push(operator.getInput()).filter(below).build();
      call.transformTo(
          call.builder()
              .push(operator.copy(operator.getTraitSet(), List.of(filtered)))
              .filter(above)
              .build());
    }
  }

  /** Whether values of a type that are equal as keys are the same, as 1.0 and 1.00 are not. */
  static boolean hasOneFormPerKey(RelDataType type) {
    return SqlTypeUtil.isIntType(type)
        || SqlTypeUtil.isCharacter(type)
        || SqlTypeUtil.isDatetime(type)
        || SqlTypeUtil.isBoolean(type);
  }

  private static boolean cannotFail(RexNode predicate) {
    return predicate.isA(SqlKind.BINARY_COMPARISON)
        && ((RexCall) predicate)
            .getOperands().stream()
                .allMatch(
                    operand -> operand instanceof RexInputRef || operand instanceof RexLiteral);
  }
}
