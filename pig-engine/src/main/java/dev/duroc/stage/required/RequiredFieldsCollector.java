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

/** Works out how much of a row some expressions use. */
final class RequiredFieldsCollector {
  private final Map<Integer, RequiredFields> fields = new HashMap<>();

  static RequiredFields of(List<RexNode> expressions) {
    RequiredFieldsCollector collector = new RequiredFieldsCollector();
    expressions.forEach(expression -> collector.add(expression, RequiredFields.WHOLE));
    return collector.fields();
  }

  /** {@code expression}, with null in place of each field of a ROW that is not used. */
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

  /** Notes what {@code expression} reads, given how much of its own value is used. */
  void add(RexNode expression, RequiredFields usage) {
    if (expression instanceof RexInputRef input) {
      fields.merge(input.getIndex(), usage, RequiredFields::and);
    } else if (expression instanceof RexFieldAccess access) {
      addField(access.getReferenceExpr(), access.getField().getIndex(), usage);
    } else if (expression instanceof RexCall call) {
      addCall(call, call.getOperands(), usage);
    }
  }

  private void addCall(RexCall call, List<RexNode> operands, RequiredFields fields) {
    if (ContainerOperators.FIELD_AT.isCalledBy(call)
        && operands.get(1) instanceof RexLiteral position) {
      addField(operands.get(0), RexLiteral.intValue(position), fields);
    } else if (ContainerOperators.SIZE.isCalledBy(call)
        || call.isA(SqlKind.IS_NULL)
        || call.isA(SqlKind.IS_NOT_NULL)) {
      add(operands.get(0), RequiredFields.OUTLINE);
    } else if (ContainerOperators.LIMIT.isCalledBy(call)) {
      addLimit(operands.get(0), operands.get(1), fields.only(null));
    } else if (ContainerOperators.FILTER.isCalledBy(call)
        || ContainerOperators.SORT.isCalledBy(call)) {
      add(operands.get(0), fields.and(addLambda(operands.get(1), RequiredFields.WHOLE)).only(null));
    } else if (ContainerOperators.MAP.isCalledBy(call)
        || ContainerOperators.FLAT_MAP.isCalledBy(call)) {
      add(operands.get(0), addLambda(operands.get(1), fields.only(null)).only(null));
    } else {
      for (int i = 0; i < operands.size(); i++) {
        add(operands.get(i), isPassedOn(call, i) ? fields : RequiredFields.WHOLE);
      }
    }
  }

  private void addLimit(RexNode bag, RexNode count, RequiredFields fields) {
    add(count, RequiredFields.WHOLE);
    if (ContainerOperators.SORT.isCalledBy(bag)
        && bag instanceof RexCall sort
        && count instanceof RexLiteral places
        && !places.isNull()
        && ((Lambda) ((RexCall) sort.getOperands().get(1)).getOperator()).body()
            instanceof RexCall keys
        && keys.isA(SqlKind.ROW)
        && keys.getOperands().get(0) instanceof RexFieldAccess first
        && first.getReferenceExpr() instanceof RexInputRef tuple
        && tuple.getIndex() == 0) {
      BitSet descending = (BitSet) ((JavaMethodOperator) sort.getOperator()).bound().get(0);
      RequiredFields.Best best =
          new RequiredFields.Best(
              first, descending.get(0), Math.max(1, RexLiteral.numberValue(places).longValue()));
      add(
          sort.getOperands().get(0),
          fields.and(addLambda(sort.getOperands().get(1), RequiredFields.WHOLE)).only(best));
    } else {
      add(bag, fields);
    }
  }

  /** Whether an operand, if it is used at all, is the call's result. */
  private static boolean isPassedOn(RexCall call, int operand) {
    return call.isA(SqlKind.COALESCE)
        || (call.isA(SqlKind.CASE) && !RexUtil.isCasePredicate(call, operand));
  }

  private void addField(RexNode tuple, int field, RequiredFields fields) {
    add(tuple, RequiredFields.ofFields(Map.of(field, fields)));
  }

  /** Notes what a lambda captures, and returns how much it uses of each tuple. */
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
