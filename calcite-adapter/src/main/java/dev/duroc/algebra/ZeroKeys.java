package dev.duroc.algebra;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.value.Bag;
import dev.duroc.value.Tuple;
import dev.duroc.value.ValueComparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * The keys by which SQL compares floating-point numbers, in which -0 is 0. The engine, like Pig,
 * tells the two apart.
 */
public final class ZeroKeys {
  public static final String NAME = "UNSIGNED_ZERO";

  private ZeroKeys() {}

  /** Whether a type is REAL or DOUBLE, or has such a part. */
  public static boolean isSigned(RelDataType type) {
    RelDataType part =
        type.getComponentType() != null ? type.getComponentType() : type.getValueType();
    return type.isStruct()
        ? type.getFieldList().stream().anyMatch(field -> isSigned(field.getType()))
        : part != null ? isSigned(part) : SqlTypeName.APPROX_TYPES.contains(type.getSqlTypeName());
  }

  /** The key of a value, which is the value itself if it cannot be -0. */
  public static RexNode key(RexNode value, RexBuilder rex) {
    if (!mayBeNegativeZero(value)) {
      return value;
    }
    String method =
        switch (PhysicalType.of(value.getType())) {
          case DOUBLE -> "ofDouble";
          case FLOAT -> "ofFloat";
          default -> "of";
        };
    return JavaMethodOperator.of(NAME, ZeroKeys.class, method)
        .call(rex, value.getType(), List.of(value));
  }

  /** Makes an aggregate group by keys, and count its distinct arguments by theirs. */
  public static RelNode aggregate(Aggregate aggregate) {
    RexBuilder rex = aggregate.getCluster().getRexBuilder();
    KeyedInput input = new KeyedInput(aggregate.getInput(), field -> key(field, rex));
    return input.aggregate(
        aggregate,
        aggregate.getAggCallList().stream()
            .map(
                call ->
                    call.isDistinct() && countsRepeats(call.getAggregation())
                        ? call.withArgList(call.getArgList().stream().map(input::keyOf).toList())
                        : call)
            .toList());
  }

  /**
   * Whether DISTINCT needs keys. A second zero changes no sum or extreme, and a function that
   * collects its values compares them itself.
   */
  public static boolean countsRepeats(SqlAggFunction function) {
    return function.getKind() == SqlKind.COUNT
        || SqlKind.AVG_AGG_FUNCTIONS.contains(function.getKind())
        || function.getName().matches("CORR|COVAR_.*|REGR_.*");
  }

  private static boolean mayBeNegativeZero(RexNode value) {
    if (value instanceof RexCall call
        && (call.getOperator().getName().equals(NAME)
            || (call.isA(SqlKind.CAST)
                && SqlTypeUtil.isExactNumeric(call.getOperands().get(0).getType())))) {
      return false;
    }
    return isSigned(value.getType()) && !(value instanceof RexLiteral);
  }

  public static double ofDouble(double value) {
    return value + 0.0;
  }

  public static float ofFloat(float value) {
    return value + 0.0f;
  }

  public static @Nullable Object of(@Nullable Object value) {
    if (value instanceof Double number) {
      return ofDouble(number);
    } else if (value instanceof Float number) {
      return ofFloat(number);
    } else if (value instanceof Tuple tuple) {
      return new Tuple(tuple.fields().stream().map(ZeroKeys::of).toArray());
    } else if (value instanceof Bag bag) {
      return Bag.lazily(Iterables.transform(bag, tuple -> (Tuple) requireNonNull(of(tuple))));
    } else if (value instanceof Map<?, ?> map) {
      Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
      map.forEach((key, entry) -> entries.put(key, of(entry)));
      return entries;
    }
    return value;
  }

  /** Returns a value that is its own key, for an operator that cannot be given both. */
  public static Object requireUnsigned(String operator, Object value) {
    if (ValueComparator.compare(value, of(value)) != 0) {
      throw Diagnostic.unsupported("the number -0 in " + operator)
          .fix("add 0 to it, which gives 0")
          .toException();
    }
    return value;
  }
}
