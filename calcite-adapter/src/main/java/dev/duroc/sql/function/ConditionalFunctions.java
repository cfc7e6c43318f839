package dev.duroc.sql.function;

import static dev.duroc.sql.function.base.Overload.Trait.ACCEPTS_NULLS;
import static dev.duroc.sql.function.base.Overload.Trait.MAY_BE_NULL;
import static dev.duroc.sql.function.base.Overload.Trait.NEVER_NULL;
import static dev.duroc.sql.function.base.Overload.Trait.VARIADIC;
import static dev.duroc.sql.function.base.TypeFamily.ANY_AS_TEXT;
import static dev.duroc.sql.function.base.TypeFamily.COMMON;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.NUMERIC;
import static dev.duroc.sql.function.base.TypeFamily.REAL;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.duroc.algebra.SqlArrays;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.base.TypeFamily;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Functions that return one of their arguments, such as COALESCE and GREATEST. */
public final class ConditionalFunctions {
  private ConditionalFunctions() {}

  static FunctionFamily family() {
    FunctionFamily family =
        new FunctionFamily(ConditionalFunctions.class, FunctionCategory.CONDITIONALS);
    family
        .function("COALESCE(value, ...)", "The first value that is not NULL.")
        .implementedBy("first", List.of(COMMON), COMMON, VARIADIC, ACCEPTS_NULLS)
        .example("COALESCE(NULL, 'none')", "none");
    family
        .function("IFNULL(value, default)", "The value, or the default if the value is NULL.")
        .orCalled("NVL")
        .sameAs("COALESCE")
        .example("IFNULL(NULL, 0)", "0");
    family
        .function("GREATEST(value, ...)", "The greatest value, ignoring NULLs.")
        .implementedBy("greatest", List.of(COMMON), COMMON, VARIADIC, ACCEPTS_NULLS)
        .example("GREATEST(3, 9, 4)", "9");
    family
        .function("LEAST(value, ...)", "The least value, ignoring NULLs.")
        .implementedBy("least", List.of(COMMON), COMMON, VARIADIC, ACCEPTS_NULLS)
        .example("LEAST(3, 9, 4)", "3");
    family
        .function("NULLIF(value, other)", "NULL if the two are equal, otherwise the first.")
        .implementedBy("nullIf", List.of(REAL, NUMERIC), REAL, ACCEPTS_NULLS, MAY_BE_NULL)
        .implementedBy("nullIf", List.of(COMMON, COMMON), COMMON, ACCEPTS_NULLS, MAY_BE_NULL)
        .example("NULLIF(0, 0)", "NULL");
    family
        .function("NUM_NULLS(value, ...)", "How many of the values are NULL.")
        .implementedBy(
            "countNulls", List.of(ANY_AS_TEXT), INTEGER, VARIADIC, ACCEPTS_NULLS, NEVER_NULL)
        .example("NUM_NULLS(1, NULL, 'a')", "1");
    family
        .function("NUM_NONNULLS(value, ...)", "How many of the values are not NULL.")
        .implementedBy(
            "countValues", List.of(ANY_AS_TEXT), INTEGER, VARIADIC, ACCEPTS_NULLS, NEVER_NULL)
        .example("NUM_NONNULLS(1, NULL, 'a')", "2");
    return family;
  }

  /**
   * The narrowest type that every argument widens to. Quoted literals and NULL do not influence it.
   */
  static RelDataType commonType(
      String name, RelDataTypeFactory types, List<RelDataType> arguments) {
    List<RelDataType> typed =
        arguments.stream().filter(type -> TypeFamily.of(type) != TypeFamily.UNTYPED).toList();
    List<TypeFamily> families = typed.stream().map(TypeFamily::of).distinct().toList();
    if (families.isEmpty()) {
      return TypeFamily.TEXT.toType(types);
    }
    if (SmallintArithmetic.areSmallints(arguments)) {
      return types.createSqlType(SqlTypeName.SMALLINT);
    }
    if (families.contains(TypeFamily.REAL)
        && !families.contains(TypeFamily.DOUBLE)
        && families.stream().allMatch(TypeFamily::isNumber)) {
      return TypeFamily.REAL.toType(types);
    }
    if (families.equals(List.of(TypeFamily.OTHER))) {
      return Optional.ofNullable(types.leastRestrictive(typed))
          .orElseThrow(() -> mixedTypes(name, families));
    }
    TypeFamily common =
        Arrays.stream(TypeFamily.values())
            .filter(TypeFamily::isConcrete)
            .filter(
                typeFamily ->
                    families.stream().allMatch(k -> typeFamily.costOf(k) < TypeFamily.IMPOSSIBLE))
            .findFirst()
            .orElseThrow(() -> mixedTypes(name, families));
    return (common == TypeFamily.NUMERIC || families.size() == 1)
            && typed.size() == arguments.size()
        ? requireNonNull(types.leastRestrictive(typed))
        : common.toType(types);
  }

  public static @Nullable Object first(@Nullable Object... values) {
    return Arrays.stream(values).filter(Objects::nonNull).findFirst().orElse(null);
  }

  public static @Nullable Object greatest(@Nullable Object... values) {
    return extreme(1, values);
  }

  public static @Nullable Object least(@Nullable Object... values) {
    return extreme(-1, values);
  }

  public static @Nullable Object nullIf(@Nullable Object value, @Nullable Object other) {
    return SqlArrays.compareValues(value, other) == 0 ? null : value;
  }

  /** A REAL is compared with a decimal in double precision, and stays a REAL. */
  public static @Nullable Float nullIf(@Nullable Float value, @Nullable BigDecimal other) {
    return value != null && other != null && value.doubleValue() == other.doubleValue()
        ? null
        : value;
  }

  public static int countNulls(@Nullable String... values) {
    return Collections.frequency(Arrays.asList(values), null);
  }

  public static int countValues(@Nullable String... values) {
    return values.length - countNulls(values);
  }

  private static @Nullable Object extreme(int direction, @Nullable Object[] values) {
    Object best = null;
    for (Object value : values) {
      if (best == null || (value != null && SqlArrays.compareValues(value, best) * direction > 0)) {
        best = value;
      }
    }
    return best;
  }

  private static DurocException mixedTypes(String name, List<TypeFamily> families) {
    String labels = families.stream().map(TypeFamily::label).collect(joining(" with "));
    return Diagnostic.error(ErrorCode.TYPE_MISMATCH, name + " cannot mix " + labels)
        .fix("convert the values to one type with `CAST(x AS type)`")
        .toException();
  }
}
