package dev.duroc.sql;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.function.InternalOperators;
import dev.duroc.sql.function.ScalarFunction;
import dev.duroc.sql.function.SourcePosition;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sql.function.cast.TimestampOffsets;
import dev.duroc.sql.parse.QueryText;
import dev.duroc.sqllexer.SqlToken;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlAvgAggFunction;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.calcite.sql2rel.StandardConvertletTable;

/** Converts a validated call to a row expression that retains its source position. */
final class CallConverter {
  private CallConverter() {}

  static RexNode convert(SqlRexContext context, SqlCall call, QueryText text) {
    Span span = text.span(call);
    RexBuilder builder = context.getRexBuilder();
    SourcePosition position = new SourcePosition(span);
    try {
      if (call.getOperator() instanceof ScalarFunction function) {
        List<RexNode> arguments =
            call.getOperandList().stream().map(context::convertExpression).toList();
        return function.call(
            builder, position, context.getValidator().getValidatedNodeType(call), arguments);
      }
      if (call.getOperator().equals(InternalOperators.UNNEST)) {
        RexNode element =
            builder.makeCall(InternalOperators.EACH, context.convertExpression(call.operand(0)));
        return element.getType().isStruct() && element.getType().getFieldCount() == 1
            ? builder.makeFieldAccess(element, 0)
            : element;
      }
      if (call.getKind() == SqlKind.CAST && call.operandCount() == 2) {
        RexNode operand = castOperand(context, call, text);
        return SqlCasts.explicit(builder, position, operand, castType(context, call, operand));
      }
      if (call.getKind() == SqlKind.SAFE_CAST && call.operandCount() == 2) {
        RexNode operand = castOperand(context, call, text);
        return SqlCasts.tryCast(builder, operand, castType(context, call, operand));
      }
      if (call.getOperator() instanceof SqlAvgAggFunction) {
        // In a window, Calcite would expand this into arithmetic that differs from PostgreSQL's.
        RexNode argument = context.convertExpression(call.operand(0));
        return builder.makeCall(call.getOperator(), argument);
      }
      SqlRexConvertlet standard = StandardConvertletTable.INSTANCE.get(call);
      if (standard == null) {
        throw Diagnostic.unsupported(call.getOperator().getName()).toException();
      }
      RexNode converted = standard.convertCall(context, call);
      return converted instanceof RexCall result && result.getClass() == RexCall.class
          ? builder.makeCall(position, result.getType(), result.getOperator(), result.getOperands())
          : converted;
    } catch (DurocException e) {
      throw e.orAt(span);
    }
  }

  /**
   * Converts the operand of a cast. When the user casts a string to a timestamp, its {@linkplain
   * TimestampOffsets zone offset} is dropped, or applied if the type has a time zone.
   */
  private static RexNode castOperand(SqlRexContext context, SqlCall cast, QueryText text) {
    RexNode operand = context.convertExpression(cast.operand(0));
    SqlNode type = cast.operand(1);
    if (!SqlTypeUtil.isCharacter(operand.getType())
        || !SqlTypeUtil.isTimestamp(castType(context, cast, operand))
        || type.getParserPosition().equals(SqlParserPos.ZERO)) {
      return operand;
    }
    boolean zoned =
        SqlToken.scan(text.span(type)).stream().anyMatch(word -> word.is("TIMESTAMPTZ", "WITH"));
    RexBuilder builder = context.getRexBuilder();
    if (SqlCasts.constant(operand) instanceof String constant) {
      return builder.makeLiteral(
          zoned ? TimestampOffsets.apply(constant) : TimestampOffsets.drop(constant));
    }
    return ScalarFunction.named(zoned ? TimestampOffsets.APPLY : TimestampOffsets.DROP)
        .call(builder, new SourcePosition(text.span(cast)), operand.getType(), List.of(operand));
  }

  private static RelDataType castType(SqlRexContext context, SqlCall cast, RexNode operand) {
    RelDataTypeFactory types = context.getTypeFactory();
    RelDataType type =
        cast.operand(1) instanceof SqlDataTypeSpec spec
            ? spec.deriveType(context.getValidator())
            : types.createSqlIntervalType(cast.operand(1));
    return types.createTypeWithNullability(type, operand.getType().isNullable());
  }
}
