package dev.duroc.sql.function.cast;

import com.google.common.primitives.Primitives;
import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.algebra.ExtendedTypes;
import dev.duroc.algebra.FunctionContext;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sqltype.BinaryType;
import dev.duroc.sqltype.SqlTypes;
import dev.duroc.sqltype.TemporalType;
import dev.duroc.sqltype.TypeNames;
import dev.duroc.value.SqlTimeZone;
import dev.duroc.value.Timestamps;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.TimeString;
import org.apache.calcite.util.TimestampString;
import org.jspecify.annotations.Nullable;

/** Implements CAST: defines which casts exist, and builds the cheapest expression for each. */
public final class SqlCasts {

  private SqlCasts() {}

  /**
   * Builds an explicit cast for a plan.
   *
   * @throws DurocException if there is no such cast, or the operand is a quoted literal that cannot
   *     be cast
   */
  public static RexNode explicit(
      RexBuilder builder, SqlParserPos at, RexNode operand, RelDataType type) {
    if (BinaryType.BIT.matches(type) || BinaryType.BIT.matches(operand.getType())) {
      return BitCasts.explicit(builder, at, operand, type);
    }
    if (RexLiteral.isNullLiteral(operand)) {
      return builder.makeNullLiteral(type);
    }
    Optional<ContainerCasts.Cast> ofContainer = ContainerCasts.between(operand.getType(), type);
    if (ofContainer.isPresent()) {
      if (operand instanceof RexLiteral && constant(operand) instanceof String text) {
        ofContainer.get().apply(text, ScalarCast.ANY_CLOCK); // Fails if the literal is malformed.
      }
      return builder.makeAbstractCast(at, type, operand, false);
    }
    if (!exists(TypeFamily.of(operand.getType()), TypeFamily.of(type))) {
      throw Diagnostic.error(
              ErrorCode.TYPE_MISMATCH,
              "cannot cast " + TypeNames.of(operand.getType()) + " to " + TypeNames.of(type))
          .toException();
    }
    if (operand instanceof RexLiteral && constant(operand) instanceof String text) {
      // A quoted literal that cannot be read is an error even if it is never evaluated.
      ScalarCast.between(operand.getType(), type).fold(text);
    }
    return builder.makeAbstractCast(at, type, operand, false);
  }

  /**
   * Whether Calcite's validator must not check casts from this type, because it would fail them.
   */
  public static boolean isUnknownToCalcite(RelDataType source) {
    return SqlTypeUtil.isArray(source)
        || SqlTypeUtil.isMap(source)
        || source.isStruct()
        || ExtendedTypes.isExtended(source);
  }

  /** Builds a TRY_CAST, which returns NULL where CAST would fail. */
  public static RexNode tryCast(RexBuilder builder, RexNode operand, RelDataType type) {
    RelDataType result = builder.getTypeFactory().createTypeWithNullability(type, true);
    if (RexLiteral.isNullLiteral(operand)
        || !exists(TypeFamily.of(operand.getType()), TypeFamily.of(type))) {
      return explicit(builder, SqlParserPos.ZERO, operand, result);
    }
    return JavaMethodOperator.of("TRY_CAST", SqlCasts.class, "convertIfPossible")
        .binding(ScalarCast.between(operand.getType(), type))
        .call(builder, result, List.of(operand));
  }

  public static @Nullable Object convertIfPossible(
      ScalarCast conversion, FunctionContext context, Object value) {
    try {
      return conversion.apply(value, context.sqlClock());
    } catch (DurocException e) {
      return null;
    }
  }

  /** Casts an argument to a parameter's type, unless the cast would be a no-op. */
  public static RexNode implicit(
      RexBuilder builder, SqlParserPos at, RexNode argument, RelDataType type) {
    RelDataType sourceType = argument.getType();
    return isNoOp(sourceType, type)
        ? argument
        : explicit(
            builder,
            at,
            argument,
            builder.getTypeFactory().createTypeWithNullability(type, sourceType.isNullable()));
  }

  /**
   * The value of a literal, or of casts of a literal, in its {@link PhysicalType} representation.
   * Returns null for NULL, for a cast that fails or depends on the session's zone or clock, and for
   * any other expression.
   */
  public static @Nullable Object constant(RexNode node) {
    if (node instanceof RexCall cast
        && cast.getKind() == SqlKind.CAST
        && cast.operandCount() == 1
        && TypeFamily.of(cast.getType()) != TypeFamily.OTHER) {
      return fold(cast.getOperands().get(0), cast.getType());
    }
    if (!(node instanceof RexLiteral literal)
        || TypeFamily.of(node.getType()) == TypeFamily.OTHER) {
      return null;
    }
    if (SqlTypeUtil.isDatetime(node.getType()) && !literal.isNull()) {
      // Calcite would give a time only to the millisecond.
      String text =
          switch (node.getType().getSqlTypeName()) {
            case DATE -> String.valueOf(literal.getValueAs(DateString.class));
            case TIME -> String.valueOf(literal.getValueAs(TimeString.class));
            default -> String.valueOf(literal.getValueAs(TimestampString.class));
          };
      return SqlTypes.of(node.getType()).parse(text, SqlTimeZone.UTC);
    }
    return literal.getValueAs(Primitives.wrap(TypeFamily.of(node.getType()).javaClass()));
  }

  private static @Nullable Object fold(RexNode operand, RelDataType type) {
    Object value = constant(operand);
    try {
      return value == null ? null : ScalarCast.between(operand.getType(), type).fold(value);
    } catch (DurocException e) {
      return null; // It fails again if it is evaluated, which a CASE may prevent.
    }
  }

  /** Strips an outer cast from an expression, if the cast changes no value. */
  public static RexNode withoutWidening(RexNode node) {
    return node instanceof RexCall cast
            && cast.getKind() == SqlKind.CAST
            && isNoOp(cast.getOperands().get(0).getType(), cast.getType())
        ? cast.getOperands().get(0)
        : node;
  }

  /** Lowers a cast to an expression that the engine can evaluate. */
  public static RexNode implement(
      RexBuilder builder, RexNode operand, RelDataType type, Span span) {
    RelDataType sourceType = operand.getType();
    if (RexLiteral.isNullLiteral(operand)) {
      return builder.makeNullLiteral(type);
    }
    if (BinaryType.BIT.matches(type)) {
      throw ExtendedTypes.bitStrings().orAt(span);
    }
    if (isNoOp(sourceType, type)) {
      return operand;
    }
    if (!exists(TypeFamily.of(sourceType), TypeFamily.of(type))) {
      return ContainerCasts.implement(builder, operand, type, span)
          .orElseThrow(
              () ->
                  Diagnostic.unsupported("a cast from " + sourceType + " to " + type)
                      .at(span)
                      .toException());
    }
    ScalarCast conversion = ScalarCast.between(sourceType, type);
    Object value = fold(operand, type);
    if (value != null) {
      return folded(builder, value, type);
    }
    JavaMethodOperator operator =
        unboxedMethod(TypeFamily.of(sourceType), type)
            .map(method -> JavaMethodOperator.of("CAST", SqlCasts.class, method))
            .orElseGet(
                () -> JavaMethodOperator.of("CAST", SqlCasts.class, "convert").binding(conversion));
    RelDataType result =
        builder.getTypeFactory().createTypeWithNullability(type, sourceType.isNullable());
    return operator.at(span).call(builder, result, List.of(operand));
  }

  public static Object convert(ScalarCast conversion, FunctionContext context, Object value) {
    return conversion.apply(value, context.sqlClock());
  }

  public static Object same(Object constant) {
    return constant;
  }

  public static long widenToBigint(int value) {
    return value;
  }

  public static double widenToDouble(long value) {
    return (double) value;
  }

  public static BigDecimal widenToDecimal(long value) {
    return BigDecimal.valueOf(value);
  }

  public static int toDate(long timestamp) {
    return Timestamps.toDate(timestamp);
  }

  public static long toTimestamp(int date) {
    return Timestamps.ofDate(date);
  }

  public static long toBigint(double value) {
    double rounded = Math.rint(value);
    if (!(rounded >= -0x1p63 && rounded < 0x1p63)) {
      throw FunctionErrors.outOfRange("an integer").because("it is " + value).toException();
    }
    return (long) rounded;
  }

  /** The name of the method that performs a common cast without boxing, if there is one. */
  private static Optional<String> unboxedMethod(TypeFamily from, RelDataType type) {
    boolean integral = from == TypeFamily.INTEGER || from == TypeFamily.BIGINT;
    return Optional.ofNullable(
        switch (TypeFamily.of(type)) {
          case BIGINT -> integral ? "widenToBigint" : null;
          case DOUBLE -> integral ? "widenToDouble" : null;
          case NUMERIC ->
              integral && DurocTypeSystem.isUnconstrained(type) ? "widenToDecimal" : null;
          case DATE -> from == TypeFamily.TIMESTAMP ? "toDate" : null;
          case TIMESTAMP -> from == TypeFamily.DATE ? "toTimestamp" : null;
          default -> null;
        });
  }

  static boolean exists(TypeFamily from, TypeFamily to) {
    if (from == TypeFamily.OTHER || to == TypeFamily.OTHER) {
      return false;
    }
    return from == to
        || from.isText()
        || to.isText()
        || (from.isNumber() && to.isNumber())
        || (from.isJson() && to.isJson())
        || (from == TypeFamily.JSONB && (to.isNumber() || to == TypeFamily.BOOLEAN))
        || (from.isTemporal()
            && to.isTemporal()
            && TemporalType.valueOf(to.name()).isAssignableFrom(TemporalType.valueOf(from.name())))
        || EnumSet.of(from, to).equals(EnumSet.of(TypeFamily.BOOLEAN, TypeFamily.INTEGER))
        || EnumSet.of(from, to).equals(EnumSet.of(TypeFamily.BOOLEAN, TypeFamily.BIGINT));
  }

  /** Whether every value of one type is also a value of the other, with the same representation. */
  private static boolean isNoOp(RelDataType from, RelDataType to) {
    TypeFamily family = TypeFamily.of(to);
    if (SqlTypeUtil.isCharacter(from) && SqlTypeUtil.isCharacter(to)) {
      return SqlTypeUtil.comparePrecision(to.getPrecision(), from.getPrecision()) >= 0;
    }
    return family == TypeFamily.of(from)
        && switch (family) {
          case NUMERIC ->
              DurocTypeSystem.isUnconstrained(to)
                  || (to.getScale() == from.getScale() && to.getPrecision() >= from.getPrecision());
          case INTEGER, TIME, TIMESTAMP, TIMESTAMPTZ -> to.getPrecision() >= from.getPrecision();
          case OTHER ->
              ContainerCasts.between(from, to).isEmpty()
                  || SqlTypeUtil.equalSansNullability(from, to);
          default -> true;
        };
  }

  private static RexNode folded(RexBuilder builder, Object value, RelDataType type) {
    RexNode literal = literal(builder, value, type);
    return literal != null
        ? literal
        : JavaMethodOperator.of("CONSTANT", SqlCasts.class, "same")
            .binding((Serializable) value)
            .call(builder, type, List.of());
  }

  /** A literal with this value, or null if Calcite cannot represent it. */
  private static @Nullable RexNode literal(RexBuilder builder, Object value, RelDataType type) {
    return switch (TypeFamily.of(type)) {
      case TEXT, UNTYPED -> builder.makeLiteral((String) value);
      case NUMERIC -> {
        BigDecimal number = (BigDecimal) value;
        int integral = Math.max(1, number.precision() - number.scale());
        RelDataType exact =
            DurocTypeSystem.decimal(builder.getTypeFactory(), integral, number.scale());
        yield DurocTypeSystem.isUnconstrained(exact)
            ? null
            : builder.makeExactLiteral(number, exact);
      }
      case DOUBLE -> value.equals(-0.0) ? null : builder.makeLiteral(value, type);
      case BOOLEAN, INTEGER, BIGINT -> builder.makeLiteral(value, type);
      default -> null;
    };
  }
}
