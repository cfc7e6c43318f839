package dev.duroc.builtin;

import static dev.duroc.builtin.type.PigType.BIGDECIMAL;
import static dev.duroc.builtin.type.PigType.BIGINTEGER;
import static dev.duroc.builtin.type.PigType.BOOLEAN;
import static dev.duroc.builtin.type.PigType.BYTEARRAY;
import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static dev.duroc.builtin.type.PigType.DATETIME;
import static dev.duroc.builtin.type.PigType.DOUBLE;
import static dev.duroc.builtin.type.PigType.FLOAT;
import static dev.duroc.builtin.type.PigType.INT;
import static dev.duroc.builtin.type.PigType.LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CaseFormat;
import dev.duroc.algebra.ContainerOperators;
import dev.duroc.algebra.FunctionContext;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.value.Bag;
import dev.duroc.value.Bytes;
import dev.duroc.value.PigValueFormatter;
import dev.duroc.value.Tuple;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.joda.time.DateTime;
import org.jspecify.annotations.Nullable;

/**
 * Pig's casts. Numbers narrow as in Java, and text that does not parse as the target type becomes
 * null. A bytearray may hold any value at run time, which is then cast from its actual type.
 */
public final class PigCasts {
  /**
   * {@code (value)}: the same value, with a type that differs only in field names or in being less
   * specific.
   */
  public static final JavaMethodOperator RETYPE =
      JavaMethodOperator.of("RETYPE", PigCasts.class, "same");

  private PigCasts() {}

  /** Whether a script may request this cast. */
  public static boolean allows(PigType from, PigType to) {
    if (from.is(TypeKind.BYTEARRAY)) {
      return true;
    } else if (from.kind().isComplex() || to.kind().isComplex()) {
      return from.kind() == to.kind()
          && (from.contents() == null
              || to.contents() == null
              || allFieldPairsMatch(from, to, (a, b) -> b.is(TypeKind.BYTEARRAY) || allows(a, b)));
    } else if (from.is(TypeKind.BOOLEAN) || to.is(TypeKind.BOOLEAN)) {
      return !from.is(TypeKind.DATETIME) && !to.is(TypeKind.DATETIME) && !to.is(TypeKind.BYTEARRAY);
    }
    return !to.is(TypeKind.BYTEARRAY);
  }

  /** Whether two types are equal, ignoring field names. */
  public static boolean sameShape(PigType left, PigType right) {
    boolean unknown = left.contents() == null && right.contents() == null;
    return left.kind() == right.kind()
        && (unknown || allFieldPairsMatch(left, right, PigCasts::sameShape));
  }

  /** Whether every value of {@code from} is a value of {@code to} without conversion. */
  private static boolean isAssignable(PigType from, PigType to) {
    if (to.is(TypeKind.BYTEARRAY)) {
      return true;
    } else if (from.kind() != to.kind()) {
      return false;
    } else if (to.is(TypeKind.BAG) || to.is(TypeKind.MAP)) {
      return to.contents() == null || isAssignable(from.element(), to.element());
    }
    Schema wanted = to.contents();
    if (wanted != null && from.contents() == null) {
      return wanted.fields().stream().allMatch(field -> field.type().is(TypeKind.BYTEARRAY));
    }
    return wanted == null || allFieldPairsMatch(from, to, PigCasts::isAssignable);
  }

  private static boolean allFieldPairsMatch(
      PigType from, PigType to, BiPredicate<PigType, PigType> predicate) {
    Schema left = from.contents();
    Schema right = to.contents();
    return left != null
        && right != null
        && left.size() == right.size()
        && IntStream.range(0, left.size())
            .allMatch(i -> predicate.test(left.get(i).type(), right.get(i).type()));
  }

  /** Returns the operator that casts between two types. */
  public static JavaMethodOperator operator(PigType from, PigType to) {
    String name = "CAST_TO_" + to.kind().name();
    if (isAssignable(from, to)) {
      return RETYPE;
    } else if (to.kind().isComplex()) {
      return JavaMethodOperator.of(name, PigCasts.class, "convert").binding(to);
    }
    boolean integral = from.is(TypeKind.INT) || from.is(TypeKind.LONG);
    boolean primitive = isPrimitive(from.kind()) && isPrimitive(to.kind());
    String source = !primitive ? "to" : integral ? "integerTo" : "realTo";
    return JavaMethodOperator.of(
        name,
        PigCasts.class,
        source + CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, to.kind().name()));
  }

  private static boolean isPrimitive(TypeKind kind) {
    return kind.isNumber() && kind.compareTo(TypeKind.DOUBLE) <= 0;
  }

  public static Object same(Object value) {
    return value;
  }

  public static int integerToInt(long number) {
    return (int) number;
  }

  public static long integerToLong(long number) {
    return number;
  }

  public static float integerToFloat(long number) {
    return (float) number;
  }

  public static double integerToDouble(long number) {
    return (double) number;
  }

  public static int realToInt(double number) {
    return (int) number;
  }

  public static long realToLong(double number) {
    return (long) number;
  }

  public static float realToFloat(double number) {
    return (float) number;
  }

  public static double realToDouble(double number) {
    return number;
  }

  public static @Nullable Integer toInt(Object value) {
    if (isText(value)) {
      byte[] text = bytesOf(value);
      return PigNumberParser.toInt(text, 0, text.length);
    }
    Number number = numberOf(value);
    return number == null ? null : number.intValue();
  }

  public static @Nullable Long toLong(Object value) {
    if (isText(value)) {
      byte[] text = bytesOf(value);
      return PigNumberParser.toLong(text, 0, text.length, value instanceof Bytes);
    }
    Number number = numberOf(value);
    return number == null ? null : number.longValue();
  }

  public static @Nullable Float toFloat(Object value) {
    if (isText(value)) {
      return PigNumberParser.toFloat(value.toString());
    }
    Number number = numberOf(value);
    return number == null ? null : number.floatValue();
  }

  public static @Nullable Double toDouble(Object value) {
    if (isText(value)) {
      byte[] text = bytesOf(value);
      return PigNumberParser.toDouble(text, 0, text.length);
    }
    Number number = numberOf(value);
    return number == null ? null : number.doubleValue();
  }

  public static @Nullable BigInteger toBiginteger(Object value) {
    if (isText(value)) {
      return PigNumberParser.toBigInteger(value.toString());
    } else if (value instanceof Double || value instanceof Float) {
      return BigInteger.valueOf(((Number) value).longValue());
    }
    BigDecimal number = toBigdecimal(value);
    return number == null ? null : number.toBigInteger();
  }

  public static @Nullable BigDecimal toBigdecimal(Object value) {
    if (isText(value)) {
      return PigNumberParser.toBigDecimal(value.toString());
    } else if (value instanceof BigDecimal decimal) {
      return decimal;
    } else if (value instanceof BigInteger integer) {
      return new BigDecimal(integer);
    } else if (value instanceof Double || value instanceof Float) {
      double real = ((Number) value).doubleValue();
      return Double.isFinite(real) ? BigDecimal.valueOf(real) : null;
    }
    Number number = numberOf(value);
    return number == null ? null : BigDecimal.valueOf(number.longValue());
  }

  public static @Nullable Boolean toBoolean(Object value) {
    if (isText(value)) {
      String text = value.toString();
      return (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))
          ? Boolean.valueOf(text)
          : null;
    }
    Number number = numberOf(value);
    return number == null ? null : number.doubleValue() != 0;
  }

  public static @Nullable DateTime toDatetime(FunctionContext context, Object value) {
    if (isText(value)) {
      return PigDateFunctions.parseIso(context, value.toString());
    } else if (value instanceof Number millis) {
      return PigDateFunctions.fromMillis(context, millis.longValue());
    }
    return value instanceof DateTime time ? time : null;
  }

  public static String toChararray(Object value) {
    return value instanceof Bag || value instanceof Map
        ? PigValueFormatter.of(value)
        : value.toString();
  }

  /** Casts a value to a numeric type. */
  public static @Nullable Object toNumber(TypeKind kind, Object value) {
    return switch (kind) {
      case INT -> toInt(value);
      case LONG -> toLong(value);
      case FLOAT -> toFloat(value);
      case DOUBLE -> toDouble(value);
      case BIGINTEGER -> toBiginteger(value);
      case BIGDECIMAL -> toBigdecimal(value);
      default -> throw new IllegalStateException(kind + " is not a number");
    };
  }

  /** Casts a value to any type, recursively for the values inside it. */
  public static @Nullable Object convert(
      PigType type, FunctionContext context, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    return switch (type.kind()) {
      case BOOLEAN -> toBoolean(value);
      case INT, LONG, FLOAT, DOUBLE, BIGINTEGER, BIGDECIMAL -> toNumber(type.kind(), value);
      case DATETIME -> toDatetime(context, value);
      case CHARARRAY -> toChararray(value);
      case BYTEARRAY -> value;
      case TUPLE, BAG, MAP -> convertContainer(type, context, value);
    };
  }

  private static @Nullable Object convertContainer(
      PigType type, FunctionContext context, Object value) {
    Schema fields = type.fields();
    if (value instanceof Bytes text) {
      return new PigFieldParser(type).parse(text.array(), 0, text.length(), context);
    } else if (value instanceof Tuple tuple && type.is(TypeKind.TUPLE)) {
      return fields == null
          ? tuple
          : fields.size() == tuple.size() ? convertFields(fields, context, tuple) : null;
    } else if (value instanceof Bag bag && type.is(TypeKind.BAG)) {
      return fields == null
          ? bag
          : ContainerOperators.map(context, bag, tuple -> convertFields(fields, context, tuple));
    } else if (value instanceof Map<?, ?> map && type.is(TypeKind.MAP)) {
      Map<Object, @Nullable Object> converted = new HashMap<>();
      map.forEach((key, entry) -> converted.put(key, convert(type.element(), context, entry)));
      return converted;
    }
    return null;
  }

  private static Tuple convertFields(Schema fields, FunctionContext context, Tuple tuple) {
    @Nullable Object[] converted = new Object[fields.size()];
    for (int i = 0; i < converted.length; i++) {
      converted[i] = convert(fields.get(i).type(), context, tuple.get(i));
    }
    return new Tuple(converted);
  }

  static byte[] bytesOf(Object value) {
    return value instanceof Bytes bytes ? bytes.array() : toChararray(value).getBytes(UTF_8);
  }

  private static boolean isText(Object value) {
    return value instanceof Bytes || value instanceof String;
  }

  private static @Nullable Number numberOf(Object value) {
    if (value instanceof Boolean bool) {
      return bool ? 1 : 0;
    } else if (value instanceof DateTime time) {
      return time.getMillis();
    }
    return value instanceof Number number ? number : null;
  }
}
