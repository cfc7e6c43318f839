package dev.duroc.sql.function;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.Lambda;
import dev.duroc.algebra.TupleFunction;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.help.FunctionDoc;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.value.Bag;
import dev.duroc.value.Interval;
import dev.duroc.value.Tuple;
import dev.duroc.value.ValueComparator;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Implements GENERATE_SERIES as a lazy bag, whose tuples are created as they are read. */
public final class GenerateSeries {
  public static final SqlFunction FUNCTION =
      InternalOperators.of("GENERATE_SERIES", GenerateSeries::typeOf);

  public static final FunctionDoc HELP =
      FunctionDoc.help(
          "GENERATE_SERIES(first, last [, step])",
          "A row for each value from first to last.",
          "* FROM GENERATE_SERIES(1, 3)",
          "1, 2, 3");

  private GenerateSeries() {}

  private static RelDataType typeOf(SqlOperatorBinding binding) {
    RelDataTypeFactory types = binding.getTypeFactory();
    List<RelDataType> arguments = binding.collectOperandTypes();
    boolean timed = arguments.size() == 3 && SqlTypeUtil.isInterval(arguments.get(2));
    RelDataType value =
        timed
            ? timestampFamily(arguments.subList(0, 2)).toType(types)
            : ConditionalFunctions.commonType(FUNCTION.getName(), types, arguments);
    if (arguments.size() < 2
        || arguments.size() > 3
        || !(timed || SqlTypeUtil.isExactNumeric(value))) {
      throw Diagnostic.error(ErrorCode.TYPE_MISMATCH, "GENERATE_SERIES cannot take these arguments")
          .fix(
              "write `GENERATE_SERIES(1, 10)`, or `GENERATE_SERIES(DATE '2024-01-01', DATE '2024-12-01', INTERVAL '1 month')`")
          .toException();
    }
    RelDataType element =
        SqlTypeUtil.isDecimal(value) ? DurocTypeSystem.unconstrainedDecimal(types) : value;
    RelDataType row = types.builder().add("generate_series", element).nullable(false).build();
    return types.createTypeWithNullability(types.createArrayType(row, -1), true);
  }

  /** As in PostgreSQL, dates and quoted literals alone make a series of instants. */
  private static TypeFamily timestampFamily(List<RelDataType> bounds) {
    List<TypeFamily> families = bounds.stream().map(TypeFamily::of).toList();
    return families.contains(TypeFamily.TIMESTAMP) && !families.contains(TypeFamily.TIMESTAMPTZ)
        ? TypeFamily.TIMESTAMP
        : TypeFamily.TIMESTAMPTZ;
  }

  /**
   * Lowers a call. The successor function is passed as a lambda, so that {@code +} has the same
   * semantics as elsewhere.
   */
  static RexNode implement(RexCall call, RexBuilder rex, Span span) {
    RelDataType row = requireNonNull(call.getType().getComponentType());
    RelDataType type = row.getFieldList().get(0).getType();
    List<RexNode> operands = call.getOperands();
    RexNode step = operands.size() == 3 ? operands.get(2) : rex.makeExactLiteral(BigDecimal.ONE);
    RexNode value = rex.makeFieldAccess(new RexInputRef(0, row), 0);
    RexNode next =
        FunctionRegistry.named("+")
            .call(
                rex,
                new SourcePosition(span),
                type,
                List.of(value, new RexInputRef(1, step.getType())));
    return JavaMethodOperator.of(FUNCTION.getName(), GenerateSeries.class, "of")
        .at(span)
        .call(
            rex,
            call.getType(),
            List.of(
                SqlCasts.implement(rex, operands.get(0), type, span),
                SqlCasts.implement(rex, operands.get(1), type, span),
                step,
                Lambda.of(rex, next, List.of(step))));
  }

  public static Bag of(Object first, Object last, Object step, TupleFunction successor) {
    int direction =
        step instanceof Interval interval
            ? Integer.signum(interval.compareLength(Interval.ZERO))
            : (int) Math.signum(((Number) step).doubleValue());
    if (direction == 0) {
      throw Diagnostic.error(
              ErrorCode.OUT_OF_RANGE, "the step of GENERATE_SERIES cannot be " + step)
          .toException();
    }
    return Bag.lazily(
        () ->
            Stream.iterate(
                    Tuple.of(first),
                    row ->
                        row.size() > 0
                            && ValueComparator.compare(row.get(0), last) * direction <= 0,
                    row ->
                        overflows(row.get(0), step) ? Tuple.of() : Tuple.of(successor.apply(row)))
                .iterator());
  }

  /** Whether the next value is beyond the range of an integer type, and so beyond the last. */
  private static boolean overflows(@Nullable Object value, Object step) {
    if (!(step instanceof Number number) || !(value instanceof Integer || value instanceof Long)) {
      return false;
    }
    long current = ((Number) value).longValue();
    long increment = number.longValue();
    long next = current + increment;
    return value instanceof Integer
        ? next != (int) next
        : next != LongMath.saturatedAdd(current, increment);
  }
}
