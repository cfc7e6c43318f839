package dev.duroc.translate.pig.expression;

import com.google.common.math.LongMath;
import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sql.function.SourcePosition;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sqltype.TypeNames;
import dev.duroc.value.Interval;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/**
 * Translates Calcite's row expressions to Pig expressions.
 *
 * @param inputs the Pig expression for each input column
 * @param exact whether an error in the last digit could change the result, as when a value is
 *     rounded or compared
 */
public record RexTranslator(
    IntFunction<PigExpression> inputs, ScriptAnnotations annotations, boolean exact) {
  /**
   * A null guard repeats the expression that it guards, so nested guards multiply the length of the
   * script.
   */
  private static final int MAX_REPEATS = 1 << 14;

  private static final int MAX_FOLDED_LENGTH = 1 << 12;

  public RexTranslator(IntFunction<PigExpression> inputs, ScriptAnnotations annotations) {
    this(inputs, annotations, false);
  }

  /**
   * The Pig type that holds every value of a SQL type. An interval is held as milliseconds, and a
   * time of day as its text.
   */
  public static PigType pigType(RelDataType type) {
    return switch (TypeFamily.of(type)) {
      case BOOLEAN -> PigType.BOOLEAN;
      case INTEGER -> PigType.INT;
      case BIGINT, INTERVAL -> PigType.LONG;
      case NUMERIC -> PigType.BIGDECIMAL;
      case REAL -> PigType.FLOAT;
      case DOUBLE -> PigType.DOUBLE;
      case TEXT, UNTYPED, TIME -> PigType.CHARARRAY;
      case DATE, TIMESTAMP, TIMESTAMPTZ -> PigType.DATETIME;
      default -> throw unsupported("this use of the type " + TypeNames.of(type)).toException();
    };
  }

  /** The error for a construct that has no translation. */
  public static Diagnostic unsupported(String what) {
    return Diagnostic.unsupported("translating " + what + " into Pig Latin");
  }

  public RexTranslator exactly() {
    return new RexTranslator(inputs, annotations, true);
  }

  /** Whether decimals are bigdecimals, rather than doubles and integers. */
  boolean keepsDecimals() {
    return annotations.guards().needs(Guard.DECIMALS);
  }

  /** See {@link PigExpression#guardedBy}. */
  PigExpression guarded(PigExpression value) {
    return value.guardedBy(annotations.guards());
  }

  /** Translates a condition for which unknown is as good as false, such as a WHERE. */
  public PigExpression condition(List<RexNode> conjuncts) {
    return PredicateTranslator.allHold(conjuncts, this);
  }

  public PigExpression translate(RexNode node) {
    if (node instanceof RexInputRef column) {
      return inputs.apply(column.getIndex());
    } else if (node instanceof RexDynamicParam) {
      throw unsupported("a `?`").fix("write the value in its place").toException();
    }
    try {
      Object constant = SqlCasts.constant(node);
      if (dependsOnZone(node, constant)) {
        annotations.requireUtc();
      }
      if (constant != null) {
        PigExpression literal = LiteralTranslator.of(node, constant);
        return literal.type().equals(PigType.BIGDECIMAL) && !keepsDecimals()
            ? NumericCoercion.coerce(PigType.DOUBLE, literal)
            : literal;
      } else if (RexUtil.isNullLiteral(node, true)) {
        PigType type = pigType(node.getType());
        return PigExpression.nullOf(
            type.equals(PigType.BIGDECIMAL) && !annotations.guards().keeps(Guard.DECIMALS)
                ? PigType.INT
                : type);
      } else if (node instanceof RexCall call) {
        checkRepeatLimit(call);
        return callOrFold(call);
      }
      throw unsupported("a value of the type " + TypeNames.of(node.getType())).toException();
    } catch (DurocException e) {
      throw e.orAt(SourcePosition.of(node));
    }
  }

  /**
   * Whether a node needs an instant's offset. Until one does, an instant that is derived from a
   * date or a local time can be treated as that local time.
   */
  private static boolean dependsOnZone(RexNode node, @Nullable Object constant) {
    if (constant != null || !(node instanceof RexCall call)) {
      return constant != null && isInstant(node);
    }
    List<RexNode> operands = call.getOperands();
    return operands.stream().anyMatch(RexTranslator::isInstant)
        && switch (call.getOperator().getName()) {
          case "+", "-", "DATE_ADD", "DATE_SUB" ->
              operands.stream()
                  .noneMatch(
                      each ->
                          SqlCasts.constant(each) instanceof Interval step && step.micros() == 0);
          case "EXTRACT", "DATE_PART" -> constant(call, 0, String.class).equalsIgnoreCase("epoch");
          default -> false;
        };
  }

  private static boolean isInstant(RexNode node) {
    return TypeFamily.of(node.getType()) == TypeFamily.TIMESTAMPTZ;
  }

  /**
   * Converts a datetime to UTC. It keeps the offset that it was parsed with, unless it is created
   * from milliseconds.
   */
  public static PigExpression inUtc(PigExpression instant, ScriptAnnotations annotations) {
    annotations.requireUtc();
    return PigExpression.call(
        "ToDate", PigType.DATETIME, PigExpression.call("ToMilliSeconds", PigType.LONG, instant));
  }

  /** Normalises an expression so that equal values are also equal as keys. */
  public PigExpression asKey(PigExpression expression, RelDataType type) {
    return NumericCoercion.asKey(expression, type, annotations);
  }

  PigExpression operand(RexCall call, int index) {
    return translate(call.getOperands().get(index));
  }

  List<PigExpression> operands(RexCall call) {
    return call.getOperands().stream().map(this::translate).toList();
  }

  /** The value of an operand that must be a constant. */
  static <T> T constant(RexCall call, int index, Class<T> type) {
    Object value = ConstantFolder.valueOf(call.getOperands().get(index));
    if (value == null) {
      throw unsupported(
              call.getOperator().getName()
                  + " with anything but a constant as argument "
                  + (index + 1))
          .toException();
    }
    return type.cast(value);
  }

  /**
   * Translates a call or, if Pig has no way to, writes its value if its arguments are constants.
   */
  private PigExpression callOrFold(RexCall call) {
    try {
      return call(call);
    } catch (DurocException e) {
      Object value =
          e.diagnostic().code() == ErrorCode.UNSUPPORTED ? ConstantFolder.valueOf(call) : null;
      if (value == null || value.toString().length() > MAX_FOLDED_LENGTH) {
        throw e;
      }
      annotations.note(
          "Pig has no way to compute this "
              + call.getOperator().getName()
              + ", so its value is written out.");
      return LiteralTranslator.of(call, value);
    }
  }

  private PigExpression call(RexCall call) {
    return PlainFormTranslator.translate(call, this)
        .or(() -> CountedPairTranslator.translate(call, this))
        .or(() -> ArrayTranslator.translate(call, this))
        .or(() -> IntervalTranslator.translate(call, this))
        .or(() -> CastTranslator.translate(call, this))
        .or(() -> PredicateTranslator.translate(call, this))
        .or(() -> ConditionalTranslator.translate(call, this))
        .or(() -> DateTemplateTranslator.translate(call, this))
        .or(() -> CalendarFunctionTranslator.translate(call, this))
        .or(() -> DateFunctionTranslator.translate(call, this))
        .or(() -> NumberFormatTranslator.translate(call, this))
        .or(() -> NumericFunctionTranslator.translate(call, this))
        .or(() -> StringFunctionTranslator.translate(call, this))
        .or(() -> PaddingTranslator.translate(call, this))
        .or(() -> CharacterFunctionTranslator.translate(call, this))
        .or(() -> RegexFunctionTranslator.translate(call, this))
        .or(() -> DialectFunctionTranslator.translate(call, this))
        .or(() -> SearchFunctionTranslator.translate(call, this))
        .orElseThrow(() -> unsupported(call.getOperator().getName()).toException());
  }

  private static void checkRepeatLimit(RexCall call) {
    if (repeats(call) > MAX_REPEATS) {
      throw Diagnostic.error(ErrorCode.LIMIT_EXCEEDED, "this is nested too deeply to translate")
          .fix("compute its inner part in a subquery in FROM")
          .toException();
    }
  }

  /** Estimates how many times the innermost part of an expression appears in its translation. */
  private static long repeats(RexNode node) {
    if (!(node instanceof RexCall call)) {
      return 1;
    }
    long factor =
        switch (call.getOperator().getName()) {
          case "GREATEST", "LEAST" -> LongMath.saturatedPow(3, call.operandCount() - 1);
          case "COALESCE", "NULLIF", "SUBSTRING", "ABS", "SIGN", "SPLIT_PART", "CONCAT" -> 2;
          case "INITCAP", "LPAD", "REPEAT", "ADD_MONTHS", "TO_CHAR", "TO_DATE", "REGEXP_EXTRACT" ->
              4;
          default -> 1;
        };
    List<RexNode> parts =
        call.getOperator().getName().equals("CONCAT")
            ? StringFunctionTranslator.concatenated(call)
            : call.getOperands();
    return LongMath.saturatedMultiply(
        factor, parts.stream().mapToLong(RexTranslator::repeats).max().orElse(1));
  }
}
