package dev.duroc.udf.load;

import com.google.common.collect.ImmutableMap;
import dev.duroc.builtin.type.Schema;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.NlsString;
import org.apache.pig.Expression;
import org.apache.pig.Expression.OpType;
import org.apache.pig.ResourceSchema;
import org.apache.pig.data.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Converts the predicates over a loader's rows to Pig's expressions. What cannot be converted is
 * left out, so the result may accept more rows, but never fewer.
 *
 * @param own the loader's schema
 * @param schema the types that the script casts its fields to
 */
record PredicateConverter(ResourceSchema own, Schema schema, List<RexNode> predicates) {
  private static final ImmutableMap<SqlKind, OpType> COMPARISONS =
      ImmutableMap.of(
          SqlKind.EQUALS,
          OpType.OP_EQ,
          SqlKind.NOT_EQUALS,
          OpType.OP_NE,
          SqlKind.LESS_THAN,
          OpType.OP_LT,
          SqlKind.LESS_THAN_OR_EQUAL,
          OpType.OP_LE,
          SqlKind.GREATER_THAN,
          OpType.OP_GT,
          SqlKind.GREATER_THAN_OR_EQUAL,
          OpType.OP_GE);

  boolean isEmpty() {
    return predicates.isEmpty();
  }

  /**
   * Returns a condition on only some fields, with only some operators, or null if there is none.
   */
  @Nullable Expression over(List<String> fields, Collection<OpType> operators) {
    return join(predicates, OpType.OP_AND, fields, operators);
  }

  private @Nullable Expression join(
      List<RexNode> operands, OpType operator, List<String> fields, Collection<OpType> operators) {
    List<Expression> parts =
        operands.stream()
            .flatMap(each -> Stream.ofNullable(convert(each, fields, operators)))
            .toList();
    if (operator == OpType.OP_OR
        && (parts.size() < operands.size() || !operators.contains(operator))) {
      return null;
    }
    return parts.stream()
        .reduce(
            (left, right) ->
                operators.contains(operator)
                    ? new Expression.BinaryExpression(left, right, operator)
                    : left)
        .orElse(null);
  }

  private @Nullable Expression convert(
      RexNode predicate, List<String> fields, Collection<OpType> operators) {
    if (!(predicate instanceof RexCall call) || call.getOperands().isEmpty()) {
      return null;
    }
    List<RexNode> operands = call.getOperands();
    if (call.isA(SqlKind.AND) || call.isA(SqlKind.OR)) {
      return join(
          operands, call.isA(SqlKind.AND) ? OpType.OP_AND : OpType.OP_OR, fields, operators);
    } else if (call.isA(SqlKind.IS_NULL) && operators.contains(OpType.OP_NULL)) {
      ResourceSchema.ResourceFieldSchema field = fieldOf(operands.get(0), fields);
      return field == null
          ? null
          : new Expression.UnaryExpression(
              new Expression.Column(field.getName(), field.getType()), OpType.OP_NULL);
    } else if (!COMPARISONS.containsKey(call.getKind())) {
      return null;
    }
    boolean reversed = operands.get(0) instanceof RexLiteral;
    ResourceSchema.ResourceFieldSchema field = fieldOf(operands.get(reversed ? 1 : 0), fields);
    OpType comparison = COMPARISONS.get(reversed ? call.getKind().reverse() : call.getKind());
    Object value =
        field != null && operands.get(reversed ? 0 : 1) instanceof RexLiteral literal
            ? valueOf(literal, field.getType())
            : null;
    return field == null || value == null || !operators.contains(comparison)
        ? null
        : new Expression.BinaryExpression(
            new Expression.Column(field.getName(), field.getType()),
            new Expression.Const(value),
            comparison);
  }

  /** The loader's field that an expression is, if it is allowed and the script leaves its type. */
  private ResourceSchema.@Nullable ResourceFieldSchema fieldOf(
      RexNode expression, List<String> fields) {
    if (!(expression instanceof RexInputRef reference)) {
      return null;
    }
    ResourceSchema.ResourceFieldSchema field = own.getFields()[reference.getIndex()];
    boolean sameType =
        DataType.findTypeName(field.getType())
            .equalsIgnoreCase(schema.get(reference.getIndex()).type().kind().name());
    return sameType && fields.contains(field.getName()) ? field : null;
  }

  /** Floating-point numbers are left out, since a loader may order NaN in another way. */
  private static @Nullable Object valueOf(RexLiteral literal, byte type) {
    Object value = RexLiteral.value(literal);
    if (type == DataType.CHARARRAY) {
      return value instanceof NlsString text ? text.getValue() : null;
    } else if (type == DataType.BOOLEAN) {
      return value instanceof Boolean ? value : null;
    } else if (!SqlTypeUtil.isIntType(literal.getType()) || value == null) {
      return null;
    }
    Number number = (Number) value;
    return type == DataType.LONG
        ? (Object) number.longValue()
        : type == DataType.INTEGER && number.intValue() == number.longValue()
            ? (Object) number.intValue()
            : null;
  }
}
