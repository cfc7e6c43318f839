package dev.duroc.stage.required;

import dev.duroc.algebra.ContainerOperators;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.Lambda;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/** Computes which parts of a row some expressions use. */
final class RequiredFieldsCollector {
  private final Map<Integer, RequiredFields> fields = new HashMap<>();

  static RequiredFields of(List<RexNode> expressions) {
    RequiredFieldsCollector collector = new RequiredFieldsCollector();
    expressions.forEach(expression -> collector.add(expression, RequiredFields.WHOLE));
    return collector.fields();
  }

  /** Returns {@code expression} with null in place of each unused field of a ROW. */
  static RexNode prune(RexNode expression, RequiredFields fields, RexBuilder builder) {
    if (fields.isWhole() || !(expression instanceof RexCall row && row.isA(SqlKind.ROW))) {
      return expression;
    }
    List<RexNode> operands = new ArrayList<>();
    for (RexNode operand : row.getOperands()) {
      int field = operands.size();
      operands.add(
          fields.uses(field)
              ? prune(operand, fields.of(field), builder)
              : builder.makeNullLiteral(operand.getType()));
    }
    return row.clone(row.getType(), operands);
  }

  RequiredFields fields() {
    return RequiredFields.ofFields(fields);
  }

  /** Records what {@code expression} reads, given which parts of its own value are used. */
  void add(RexNode expression, RequiredFields required) {
    if (expression instanceof RexInputRef input) {
      fields.merge(input.getIndex(), required, RequiredFields::union);
    } else if (expression instanceof RexFieldAccess access) {
      addField(access.getReferenceExpr(), access.getField().getIndex(), required);
    } else if (expression instanceof RexCall call) {
      addCall(call, call.getOperands(), required);
    }
  }

  private void addCall(RexCall call, List<RexNode> operands, RequiredFields fields) {
    if (ContainerOperators.FIELD_AT.isCalledBy(call)
        && operands.get(1) instanceof RexLiteral position) {
      addField(operands.get(0), RexLiteral.intValue(position), fields);
    } else if (ContainerOperators.SIZE.isCalledBy(call)
        || call.isA(SqlKind.IS_NULL)
        || call.isA(SqlKind.IS_NOT_NULL)) {
      add(operands.get(0), RequiredFields.SHAPE_ONLY);
    } else if (ContainerOperators.LIMIT.isCalledBy(call)) {
      addLimit(operands.get(0), operands.get(1), fields.withTopN(null));
    } else if (ContainerOperators.FILTER.isCalledBy(call)
        || ContainerOperators.SORT.isCalledBy(call)) {
      add(
          operands.get(0),
          fields.union(addLambda(operands.get(1), RequiredFields.WHOLE)).withTopN(null));
    } else if (ContainerOperators.MAP.isCalledBy(call)
        || ContainerOperators.FLAT_MAP.isCalledBy(call)) {
      add(operands.get(0), addLambda(operands.get(1), fields.withTopN(null)).withTopN(null));
    } else {
      for (int i = 0; i < operands.size(); i++) {
        add(operands.get(i), isPassedThrough(call, i) ? fields : RequiredFields.WHOLE);
      }
    }
  }

  private void addLimit(RexNode bag, RexNode count, RequiredFields fields) {
    add(count, RequiredFields.WHOLE);
    if (ContainerOperators.SORT.isCalledBy(bag)
        && bag instanceof RexCall sort
        && count instanceof RexLiteral limit
        && !limit.isNull()
        && ((Lambda) ((RexCall) sort.getOperands().get(1)).getOperator()).body()
            instanceof RexCall keys
        && keys.isA(SqlKind.ROW)
        && keys.getOperands().get(0) instanceof RexFieldAccess first
        && first.getReferenceExpr() instanceof RexInputRef tuple
        && tuple.getIndex() == 0) {
      BitSet descending =
          (BitSet) ((JavaMethodOperator) sort.getOperator()).boundConstants().get(0);
      RequiredFields.TopN topN =
          new RequiredFields.TopN(
              first, descending.get(0), Math.max(1, RexLiteral.numberValue(limit).longValue()));
      add(
          sort.getOperands().get(0),
          fields.union(addLambda(sort.getOperands().get(1), RequiredFields.WHOLE)).withTopN(topN));
    } else {
      add(bag, fields);
    }
  }

  /** Whether the call returns this operand's value unchanged, if it uses the operand at all. */
  private static boolean isPassedThrough(RexCall call, int operand) {
    return call.isA(SqlKind.COALESCE)
        || (call.isA(SqlKind.CASE) && !RexUtil.isCasePredicate(call, operand));
  }

  private void addField(RexNode tuple, int field, RequiredFields fields) {
    add(tuple, RequiredFields.ofFields(Map.of(field, fields)));
  }

  /** Records what a lambda captures, and returns which parts of each tuple it uses. */
  private RequiredFields addLambda(RexNode lambda, RequiredFields fields) {
    RexCall call = (RexCall) lambda;
    RequiredFieldsCollector body = new RequiredFieldsCollector();
    body.add(((Lambda) call.getOperator()).body(), fields);
    RequiredFields inputs = body.fields();
    for (int i = 0; i < call.getOperands().size(); i++) {
      add(call.getOperands().get(i), inputs.of(1 + i));
    }
    return inputs.of(0);
  }
}
