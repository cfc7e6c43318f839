package dev.duroc.translate.pig.expression;

import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.algebra.RexTrees;
import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sqltype.TypeNames;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Translates CAST. A widening cast is omitted, since the operator that needs the wider type adds
 * its own.
 */
final class CastTranslator {
  /** Excludes the days that a month lacks, and 29 February outside leap years. */
  private static final String ISO_TIMESTAMP =
      "(?!.{5}(?:0?2-30|(?:0?[2469]|11)-31))"
          + "(?!(?!\\d\\d(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00).{5}0?2-29)"
          + "\\d{4}-(0?[1-9]|1[012])-(0?[1-9]|[12]\\d|3[01])([ T]\\d\\d:[\\d:.]+Z?)?";

  private CastTranslator() {}

  static Optional<PigExpression> translate(RexCall call, RexTranslator expressions) {
    return call.isA(SqlKind.CAST)
        ? Optional.of(cast(call, expressions))
        : call.getOperator().getName().equals("TRY_CAST")
            ? Optional.of(tryCast(call, expressions))
            : Optional.empty();
  }

  /**
   * Tests a text first, since Pig's casts accept other texts than SQL's, and fail in other ways.
   */
  private static PigExpression tryCast(RexCall call, RexTranslator expressions) {
    RelDataType to = call.getType();
    TypeFamily source = TypeFamily.of(call.getOperands().get(0).getType());
    if (source.isNumber() && SqlTypeUtil.isDecimal(to) && !DurocTypeSystem.isUnconstrained(to)) {
      return unlessTooLarge(cast(call, expressions), call, expressions);
    } else if (!source.isText() || TypeFamily.of(to).isText()) {
      return cast(call, expressions);
    }
    if (TypeFamily.of(to) == TypeFamily.DATE || TypeFamily.of(to) == TypeFamily.TIMESTAMP) {
      expressions
          .annotations()
          .caveat(
              "Only a date in the form 2024-01-31, with or without a time, is read. Any other text gives NULL.");
      PigExpression text = expressions.operand(call, 0);
      PigExpression read = PigExpression.call("ToDate", PigType.DATETIME, text);
      return PigExpression.choice(
          PigCalls.matches(text, ISO_TIMESTAMP),
          TypeFamily.of(to) == TypeFamily.DATE ? DateFunctionTranslator.startOfDay(read) : read,
          PigExpression.nullOf(PigType.DATETIME));
    }
    String number = "(\\d+\\.?\\d*|\\.\\d+)";
    String digits =
        switch (TypeFamily.of(to)) {
          case INTEGER, BIGINT -> "\\d+";
          case NUMERIC ->
              DurocTypeSystem.isUnconstrained(to)
                  ? number + "([eE][-+]?\\d+)?"
                  : "(?=0*\\d{0," + (to.getPrecision() - to.getScale()) + "}(?!\\d))" + number;
          case REAL, DOUBLE -> number + "([eE][-+]?\\d+)?";
          default ->
              throw RexTranslator.unsupported("TRY_CAST to " + TypeNames.of(to))
                  .because("Pig stops at a text that it cannot read")
                  .toException();
        };
    PigExpression value = cast(call, expressions);
    PigExpression fits =
        PigCalls.matches(expressions.operand(call, 0), "\\s*[-+]?" + digits + "\\s*");
    return PigExpression.choice(fits, value, PigExpression.nullOf(value.type()));
  }

  private static PigExpression unlessTooLarge(
      PigExpression value, RexCall cast, RexTranslator expressions) {
    RelDataType from = cast.getOperands().get(0).getType();
    int digits = cast.getType().getPrecision() - cast.getType().getScale();
    boolean fits =
        SqlTypeUtil.isExactNumeric(from)
            && !DurocTypeSystem.isUnconstrained(from)
            && from.getPrecision() - from.getScale() < digits;
    if (fits || !expressions.annotations().guards().needs(Guard.OVERFLOW)) {
      return value;
    }
    PigExpression size =
        PigExpression.call("ABS", PigType.DOUBLE, NumericCoercion.coerce(PigType.DOUBLE, value));
    return PigExpression.choice(
        size.compare(Expression.Op.LESS, PigExpression.literal(Math.pow(10, digits))),
        value,
        PigExpression.nullOf(value.type()));
  }

  private static PigExpression cast(RexCall cast, RexTranslator expressions) {
    RelDataType from = cast.getOperands().get(0).getType();
    RelDataType to = cast.getType();
    if (SqlTypeUtil.equalSansNullability(from, to)) {
      return expressions.operand(cast, 0);
    }
    TypeFamily source = TypeFamily.of(from);
    PigType target = RexTranslator.pigType(to);
    boolean narrows = !target.equals(PigType.DOUBLE) && !DurocTypeSystem.isUnconstrained(to);
    if (TypeFamily.of(to) == TypeFamily.TIME
        || (source == TypeFamily.TIME && !TypeFamily.of(to).isText())) {
      return ofTime(cast, expressions);
    } else if (source.isText()
        && SqlTypeUtil.isDatetime(to)
        && SqlCasts.constant(cast.getOperands().get(0)) instanceof String text) {
      // Other constants have been folded, so this one depends on the session's zone or clock.
      return to.getPrecision() < 3 ? unsupported(cast) : LiteralTranslator.localTime(text);
    }
    PigExpression value = (narrows ? expressions.exactly() : expressions).operand(cast, 0);
    if (target.equals(PigType.CHARARRAY)) {
      PigExpression text = toChararray(value, cast.getOperands().get(0), expressions.annotations());
      boolean fits =
          to.getPrecision() < 0
              || (source.isText()
                  && from.getPrecision() >= 0
                  && from.getPrecision() <= to.getPrecision())
              || (source == TypeFamily.INTEGER && to.getPrecision() > 10)
              || (SqlTypeUtil.isIntType(RexUtil.removeCast(cast).getType())
                  && to.getPrecision() > 19);
      return fits || !expressions.annotations().guards().needs(Guard.LONG_TEXT)
          ? text
          : PigExpression.call(
              "SUBSTRING",
              target,
              text,
              PigExpression.literal(0),
              PigExpression.literal(to.getPrecision()));
    }
    return switch (TypeFamily.of(to)) {
      case INTEGER, BIGINT -> toInteger(value, source, target, expressions.annotations());
      case NUMERIC -> toDecimal(value, from, to, expressions.annotations());
      case DOUBLE ->
          NumericCoercion.isInteger(value) ? value : NumericCoercion.coerce(target, value);
      case REAL -> value.cast(target);
      case BOOLEAN ->
          source.isText()
              ? toBoolean(value)
              : source.isNumber()
                  ? value.compare(Expression.Op.NOT_EQUAL, PigExpression.literal(0))
                  : value;
      case DATE ->
          source == TypeFamily.DATE || isDatePlusDays(cast.getOperands().get(0), value)
              ? value
              : DateFunctionTranslator.startOfDay(
                  toDatetime(value, source, expressions), expressions);
      case TIMESTAMP ->
          to.getPrecision() < 3 && source != TypeFamily.DATE
              ? unsupported(cast)
              : toDatetime(value, source, expressions);
      case TIMESTAMPTZ -> {
        if (to.getPrecision() < 3) {
          yield unsupported(cast);
        } else if (!source.isText()) {
          yield value;
        }
        yield RexTranslator.inUtc(
            PigExpression.call("ToDate", PigType.DATETIME, value), expressions.annotations());
      }
      default ->
          source == TypeFamily.INTERVAL && TypeFamily.of(to) == source ? value : unsupported(cast);
    };
  }

  private static PigExpression ofTime(RexCall cast, RexTranslator expressions) {
    PigExpression value = expressions.operand(cast, 0);
    if (TypeFamily.of(cast.getType()) != TypeFamily.TIME) {
      return unsupported(cast);
    }
    return switch (TypeFamily.of(cast.getOperands().get(0).getType())) {
      case TIME -> value;
      case TIMESTAMP, TIMESTAMPTZ -> DateFunctionTranslator.timeOf(value);
      default -> unsupported(cast);
    };
  }

  private static PigExpression toChararray(
      PigExpression value, RexNode node, ScriptAnnotations annotations) {
    RelDataType type = node.getType();
    if (node instanceof RexCall call && call.getOperator().getName().equals("TRIM_SCALE")) {
      return NumberFormatTranslator.withoutTrailingZeros(value);
    }
    TypeFamily kind = TypeFamily.of(type);
    Integer scale = kind == TypeFamily.NUMERIC ? fixedScale(node) : null;
    if (scale != null && !(NumericCoercion.isInteger(value) && scale == 0)) {
      PigExpression number =
          NumericCoercion.isInteger(value)
              ? NumericCoercion.coerce(PigType.BIGDECIMAL, value)
              : value;
      return PigExpression.call(
          "SPRINTF", PigType.CHARARRAY, PigExpression.literal("%." + scale + "f"), number);
    }
    return switch (kind) {
      case TEXT, UNTYPED, BOOLEAN, INTEGER, BIGINT, TIME -> value.cast(PigType.CHARARRAY);
      case DOUBLE -> NumberFormatTranslator.ofDouble(value, annotations);
      case INTERVAL -> IntervalTranslator.toText(value, annotations);
      case DATE -> DateFunctionTranslator.format(value, "yyyy-MM-dd");
      case TIMESTAMPTZ ->
          throw RexTranslator.unsupported("the text of a timestamptz")
              .fix("cast it to TIMESTAMP first")
              .toException();
      case TIMESTAMP ->
          RegexFunctionTranslator.replace(
              DateFunctionTranslator.format(value, "yyyy-MM-dd HH:mm:ss.SSS"), "\\.?0*$", "");
      default -> {
        if (kind == TypeFamily.NUMERIC && NumericCoercion.isInteger(value)) {
          yield value.cast(PigType.CHARARRAY);
        } else if (kind == TypeFamily.NUMERIC
            && !RexTrees.contains(
                node,
                part ->
                    part.isA(SqlKind.DIVIDE)
                        || (part instanceof RexCall call
                            && call.getOperator().getName().equals("/")))) {
          annotations.caveat(
              "If this number is an average or a quotient, Pig prints another number of places than SQL.");
          yield value.type().equals(PigType.BIGDECIMAL)
              ? value.cast(PigType.CHARARRAY)
              : NumberFormatTranslator.withoutTrailingZeros(value);
        }
        throw RexTranslator.unsupported("the text of this " + TypeNames.of(type))
            .because("Pig would print different digits from SQL")
            .fix("say how many places you want: `CAST(x AS DECIMAL(12, 2))`")
            .toException();
      }
    };
  }

  /** The number of places that all values of a decimal have, or null if each has its own. */
  private static @Nullable Integer fixedScale(RexNode decimal) {
    if (!DurocTypeSystem.isUnconstrained(decimal.getType())) {
      return decimal.getType().getScale();
    }
    return decimal instanceof RexCall call
            && call.getOperator().getName().equals("ROUND")
            && call.operandCount() == 2
            && ConstantFolder.valueOf(call.getOperands().get(1)) instanceof Number places
        ? Math.max(0, places.intValue())
        : null;
  }

  private static PigExpression toInteger(
      PigExpression value, TypeFamily source, PigType target, ScriptAnnotations annotations) {
    if (NumericCoercion.isInteger(value)) {
      return target.equals(PigType.INT) ? value.cast(target) : value;
    } else if (!source.isNumber()) {
      return value.cast(source == TypeFamily.BOOLEAN ? PigType.INT : target);
    }
    NumericFunctionTranslator.Rounding rounding =
        source == TypeFamily.NUMERIC
            ? NumericFunctionTranslator.Rounding.HALF_AWAY
            : NumericFunctionTranslator.Rounding.HALF_EVEN;
    return NumericFunctionTranslator.roundTo(value, PigExpression.literal(0), rounding, annotations)
        .cast(target);
  }

  private static PigExpression toDecimal(
      PigExpression value, RelDataType from, RelDataType to, ScriptAnnotations annotations) {
    PigExpression number =
        SqlTypeUtil.isCharacter(from)
            ? PigExpression.call("TRIM", value.type(), value).cast(PigType.BIGDECIMAL)
            : value;
    boolean keepsScale =
        DurocTypeSystem.isUnconstrained(to)
            || (SqlTypeUtil.isExactNumeric(from) && from.getScale() <= to.getScale());
    return keepsScale
        ? number
        : NumericFunctionTranslator.roundTo(
            number,
            PigExpression.literal(to.getScale()),
            NumericFunctionTranslator.Rounding.HALF_AWAY,
            annotations);
  }

  private static PigExpression toBoolean(PigExpression text) {
    return text.compare(
        Expression.Op.MATCHES, PigExpression.literal("(?i)\\s*(t|true|y|yes|on|1)\\s*"));
  }

  private static PigExpression toDatetime(
      PigExpression value, TypeFamily source, RexTranslator expressions) {
    // A local time ignores any offset in the text.
    return source.isText()
        ? PigExpression.call(
            "ToDate",
            PigType.DATETIME,
            expressions.annotations().guards().needs(Guard.OFFSETS)
                ? RegexFunctionTranslator.replace(value, "(?<=:[0-9.]{2,12}) ?(Z|[-+][0-9:]+)$", "")
                : value)
        : value;
  }

  private static PigExpression unsupported(RexCall cast) {
    throw RexTranslator.unsupported("a cast to " + cast.getType()).toException();
  }

  /** Whether a timestamp is a date moved by whole days or months, and so has no time of day. */
  private static boolean isDatePlusDays(RexNode timestamp, PigExpression translated) {
    return timestamp instanceof RexCall sum
        && sum.getOperator().getName().matches("[-+]")
        && TypeFamily.of(RexUtil.removeCast(sum.getOperands().get(0)).getType()) == TypeFamily.DATE
        && translated.expression() instanceof Expression.Call call
        && call.function().text().endsWith("Duration")
        && call.arguments().get(1) instanceof Expression.Literal duration
        && String.valueOf(duration.value()).matches("P[^T]+");
  }
}
