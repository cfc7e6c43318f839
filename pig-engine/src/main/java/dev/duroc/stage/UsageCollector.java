package dev.duroc.stage;

import dev.duroc.algebra.Containers;
import dev.duroc.algebra.Lambda;
import dev.duroc.algebra.Routine;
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
final class UsageCollector {
  private final Map<Integer, Usage> fields = new HashMap<>();

  static Usage of(List<RexNode> expressions) {
    UsageCollector collector = new UsageCollector();
    expressions.forEach(expression -> collector.add(expression, Usage.WHOLE));
    return collector.usage();
  }

  /** {@code expression}, with null in place of each field of a ROW that is not used. */
  static RexNode prune(RexNode expression, Usage usage, RexBuilder builder) {
    if (usage.isWhole() || !(expression instanceof RexCall row && row.isA(SqlKind.ROW))) {
      return expression;
    }
    List<RexNode> operands = new ArrayList<>();
    for (RexNode operand : row.getOperands()) {
      int field = operands.size();
      operands.add(
          usage.uses(field)
              ? prune(operand, usage.of(field), builder)
              : builder.makeNullLiteral(operand.getType()));
    }
    return row.clone(row.getType(), operands);
  }

  Usage usage() {
    return Usage.ofFields(fields);
  }

  /** Notes what {@code expression} reads, given how much of its own value is used. */
  void add(RexNode expression, Usage usage) {
    if (expression instanceof RexInputRef input) {
      fields.merge(input.getIndex(), usage, Usage::and);
    } else if (expression instanceof RexFieldAccess access) {
      addField(access.getReferenceExpr(), access.getField().getIndex(), usage);
    } else if (expression instanceof RexCall call) {
      addCall(call, call.getOperands(), usage);
    }
  }

  private void addCall(RexCall call, List<RexNode> operands, Usage usage) {
    if (Containers.FIELD_AT.isCalledBy(call) && operands.get(1) instanceof RexLiteral position) {
      addField(operands.get(0), RexLiteral.intValue(position), usage);
    } else if (Containers.SIZE.isCalledBy(call)
        || call.isA(SqlKind.IS_NULL)
        || call.isA(SqlKind.IS_NOT_NULL)) {
      add(operands.get(0), Usage.OUTLINE);
    } else if (Containers.LIMIT.isCalledBy(call)) {
      addLimit(operands.get(0), operands.get(1), usage.only(null));
    } else if (Containers.FILTER.isCalledBy(call) || Containers.SORT.isCalledBy(call)) {
      add(operands.get(0), usage.and(addLambda(operands.get(1), Usage.WHOLE)).only(null));
    } else if (Containers.MAP.isCalledBy(call) || Containers.FLAT_MAP.isCalledBy(call)) {
      add(operands.get(0), addLambda(operands.get(1), usage.only(null)).only(null));
    } else {
      for (int i = 0; i < operands.size(); i++) {
        add(operands.get(i), isPassedOn(call, i) ? usage : Usage.WHOLE);
      }
    }
  }

  private void addLimit(RexNode bag, RexNode count, Usage usage) {
    add(count, Usage.WHOLE);
    if (Containers.SORT.isCalledBy(bag)
        && bag instanceof RexCall sort
        && count instanceof RexLiteral places
        && !places.isNull()
        && ((Lambda) ((RexCall) sort.getOperands().get(1)).getOperator()).body()
            instanceof RexCall keys
        && keys.isA(SqlKind.ROW)
        && keys.getOperands().get(0) instanceof RexFieldAccess first
        && first.getReferenceExpr() instanceof RexInputRef tuple
        && tuple.getIndex() == 0) {
      BitSet descending = (BitSet) ((Routine) sort.getOperator()).bound().get(0);
      Usage.Best best =
          new Usage.Best(
              first, descending.get(0), Math.max(1, RexLiteral.numberValue(places).longValue()));
      add(
          sort.getOperands().get(0),
          usage.and(addLambda(sort.getOperands().get(1), Usage.WHOLE)).only(best));
    } else {
      add(bag, usage);
    }
  }

  /** Whether an operand, if it is used at all, is the call's result. */
  private static boolean isPassedOn(RexCall call, int operand) {
    return call.isA(SqlKind.COALESCE)
        || (call.isA(SqlKind.CASE) && !RexUtil.isCasePredicate(call, operand));
  }

  private void addField(RexNode tuple, int field, Usage usage) {
    add(tuple, Usage.ofFields(Map.of(field, usage)));
  }

  /** Notes what a lambda captures, and returns how much it uses of each tuple. */
  private Usage addLambda(RexNode lambda, Usage usage) {
    RexCall call = (RexCall) lambda;
    UsageCollector body = new UsageCollector();
    body.add(((Lambda) call.getOperator()).body(), usage);
    Usage inputs = body.usage();
    for (int i = 0; i < call.getOperands().size(); i++) {
      add(call.getOperands().get(i), inputs.of(1 + i));
    }
    return inputs.of(0);
  }
}
