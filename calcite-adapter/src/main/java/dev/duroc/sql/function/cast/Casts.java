package dev.duroc.sql.function.cast;

import com.google.common.primitives.Primitives;
import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.algebra.Representation;
import dev.duroc.algebra.Routine;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.function.base.Failures;
import dev.duroc.sql.function.base.ValueKind;
import dev.duroc.sqltext.TypeNames;
import dev.duroc.sqltext.ValueReader;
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
import org.jspecify.annotations.Nullable;

/** CAST: which casts exist, and the cheapest expression for each. */
public final class Casts {

  private Casts() {}

  /**
   * A cast for a plan.
   *
   * @throws DurocException if there is no such cast, or the operand is a constant that fails it
   */
  public static RexNode explicit(
      RexBuilder builder, SqlParserPos at, RexNode operand, RelDataType type) {
    if (RexLiteral.isNullLiteral(operand)) {
      return builder.makeNullLiteral(type);
    }
    if (ContainerCasts.between(operand.getType(), type).isPresent()) {
      return builder.makeAbstractCast(at, type, operand, false);
    }
    if (!exists(ValueKind.of(operand.getType()), ValueKind.of(type))) {
      throw Diagnostic.error(
              ErrorCode.TYPE_MISMATCH,
              "cannot cast " + TypeNames.of(operand.getType()) + " to " + TypeNames.of(type))
          .toException();
    }
    RexNode cast = builder.makeAbstractCast(at, type, operand, false);
    constant(cast); // A constant that cannot be cast is an error even if no row is read.
    return cast;
  }

  /** TRY_CAST, which gives NULL where CAST would fail. */
  public static RexNode attempted(RexBuilder builder, RexNode operand, RelDataType type) {
    RelDataType result = builder.getTypeFactory().createTypeWithNullability(type, true);
    if (RexLiteral.isNullLiteral(operand)
        || !exists(ValueKind.of(operand.getType()), ValueKind.of(type))) {
      return explicit(builder, SqlParserPos.ZERO, operand, result);
    }
    return Routine.of("TRY_CAST", Casts.class, "convertIfPossible")
        .binding(Conversion.between(operand.getType(), type))
        .call(builder, result, List.of(operand));
  }

  public static @Nullable Object convertIfPossible(Conversion conversion, Object value) {
    try {
      return conversion.apply(value);
    } catch (DurocException unfit) {
      return null;
    }
  }

  /** Casts an argument to a parameter's type, unless it is of that kind already. */
  public static RexNode implicit(
      RexBuilder builder, SqlParserPos at, RexNode argument, RelDataType type) {
    RelDataType own = argument.getType();
    return changesNothing(own, type)
        ? argument
        : explicit(
            builder,
            at,
            argument,
            builder.getTypeFactory().createTypeWithNullability(type, own.isNullable()));
  }

  /**
   * The value of a literal or of casts of one, held as {@link Representation} says; null for NULL
   * and for any other expression.
   */
  public static @Nullable Object constant(RexNode node) {
    if (node instanceof RexCall cast
        && cast.getKind() == SqlKind.CAST
        && cast.operandCount() == 1
        && ValueKind.of(cast.getType()) != ValueKind.OTHER) {
      RexNode operand = cast.getOperands().get(0);
      Object value = constant(operand);
      return value == null
          ? null
          : Conversion.between(operand.getType(), cast.getType()).apply(value);
    }
    if (!(node instanceof RexLiteral literal) || ValueKind.of(node.getType()) == ValueKind.OTHER) {
      return null;
    }
    return literal.getValueAs(Primitives.wrap(ValueKind.of(node.getType()).javaClass()));
  }

  /** The expression without a cast round it that changes no value. */
  public static RexNode withoutWidening(RexNode node) {
    return node instanceof RexCall cast
            && cast.getKind() == SqlKind.CAST
            && changesNothing(cast.getOperands().get(0).getType(), cast.getType())
        ? cast.getOperands().get(0)
        : node;
  }

  /** The cast in terms that the engine knows. */
  public static RexNode implement(
      RexBuilder builder, RexNode operand, RelDataType type, Span span) {
    RelDataType own = operand.getType();
    if (RexLiteral.isNullLiteral(operand)) {
      return builder.makeNullLiteral(type);
    }
    if (changesNothing(own, type)) {
      return operand;
    }
    if (!exists(ValueKind.of(own), ValueKind.of(type))) {
      return ContainerCasts.implement(builder, operand, type, span)
          .orElseThrow(
              () ->
                  Diagnostic.unsupported("a cast from " + own + " to " + type)
                      .at(span)
                      .toException());
    }
    Conversion conversion = Conversion.between(own, type);
    try {
      Object value = constant(operand);
      if (value != null) {
        return folded(builder, conversion.apply(value), type);
      }
    } catch (DurocException e) {
      throw e.orAt(span);
    }
    Routine routine =
        shortcut(ValueKind.of(own), type)
            .map(method -> Routine.of("CAST", Casts.class, method))
            .orElseGet(() -> Routine.of("CAST", Casts.class, "convert").binding(conversion));
    RelDataType result = builder.getTypeFactory().createTypeWithNullability(type, own.isNullable());
    return routine.at(span).call(builder, result, List.of(operand));
  }

  public static Object convert(Conversion conversion, Object value) {
    return conversion.apply(value);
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
    return (int) Math.floorDiv(timestamp, ValueReader.MILLIS_PER_DAY);
  }

  public static long toTimestamp(int date) {
    return date * ValueReader.MILLIS_PER_DAY;
  }

  public static long toBigint(double value) {
    double rounded = Math.rint(value);
    if (!(rounded >= -0x1p63 && rounded < 0x1p63)) {
      throw Failures.outOfRange("an integer").because("it is " + value).toException();
    }
    return (long) rounded;
  }

  /** The method that does a common cast without boxing. */
  private static Optional<String> shortcut(ValueKind from, RelDataType type) {
    boolean whole = from == ValueKind.INTEGER || from == ValueKind.BIGINT;
    return Optional.ofNullable(
        switch (ValueKind.of(type)) {
          case BIGINT -> whole ? "widenToBigint" : null;
          case DOUBLE -> whole ? "widenToDouble" : null;
          case NUMERIC -> whole && DurocTypeSystem.isUnconstrained(type) ? "widenToDecimal" : null;
          case DATE -> from == ValueKind.TIMESTAMP ? "toDate" : null;
          case TIMESTAMP -> from == ValueKind.DATE ? "toTimestamp" : null;
          default -> null;
        });
  }

  static boolean exists(ValueKind from, ValueKind to) {
    if (from == ValueKind.OTHER || to == ValueKind.OTHER) {
      return false;
    }
    return from == to
        || from.isText()
        || to.isText()
        || (from.isNumber() && to.isNumber())
        || (from == ValueKind.TIMESTAMP && (to == ValueKind.DATE || to == ValueKind.TIME))
        || (from == ValueKind.DATE && to == ValueKind.TIMESTAMP)
        || EnumSet.of(from, to).equals(EnumSet.of(ValueKind.BOOLEAN, ValueKind.INTEGER))
        || EnumSet.of(from, to).equals(EnumSet.of(ValueKind.BOOLEAN, ValueKind.BIGINT));
  }

  /** Whether every value of one type is, just as it is held, a value of the other. */
  private static boolean changesNothing(RelDataType from, RelDataType to) {
    ValueKind kind = ValueKind.of(to);
    if (SqlTypeUtil.isCharacter(from) && SqlTypeUtil.isCharacter(to)) {
      return SqlTypeUtil.comparePrecision(to.getPrecision(), from.getPrecision()) >= 0;
    }
    return kind == ValueKind.of(from)
        && switch (kind) {
          case NUMERIC ->
              DurocTypeSystem.isUnconstrained(to)
                  || (to.getScale() == from.getScale() && to.getPrecision() >= from.getPrecision());
          case INTEGER, TIME, TIMESTAMP -> to.getPrecision() >= from.getPrecision();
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
        : Routine.of("CONSTANT", Casts.class, "same")
            .binding((Serializable) value)
            .call(builder, type, List.of());
  }

  /** A literal with this value, if Calcite can hold one. */
  private static @Nullable RexNode literal(RexBuilder builder, Object value, RelDataType type) {
    return switch (ValueKind.of(type)) {
      case TEXT, UNTYPED -> builder.makeLiteral((String) value);
      case NUMERIC -> {
        BigDecimal number = (BigDecimal) value;
        int whole = Math.max(1, number.precision() - number.scale());
        RelDataType exact =
            DurocTypeSystem.decimal(builder.getTypeFactory(), whole, number.scale());
        yield DurocTypeSystem.isUnconstrained(exact)
            ? null
            : builder.makeExactLiteral(number, exact);
      }
      case BOOLEAN, INTEGER, BIGINT, DOUBLE, DATE, TIMESTAMP -> builder.makeLiteral(value, type);
      default -> null;
    };
  }
}
