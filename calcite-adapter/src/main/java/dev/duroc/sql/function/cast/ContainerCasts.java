package dev.duroc.sql.function.cast;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import dev.duroc.algebra.ExtendedTypes;
import dev.duroc.algebra.FunctionContext;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sqltype.ArrayLiteralParser;
import dev.duroc.sqltype.JsonEncoder;
import dev.duroc.sqltype.JsonSqlType;
import dev.duroc.sqltype.SqlTypes;
import dev.duroc.sqltype.TypedValueFormatter;
import dev.duroc.value.Bag;
import dev.duroc.value.JsonObjectTuple;
import dev.duroc.value.Jsonb;
import dev.duroc.value.SqlClock;
import dev.duroc.value.Tuple;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Casts of arrays and rows: element by element, to a string, and from a PostgreSQL array literal
 * such as {@code '{1,2}'}.
 */
public final class ContainerCasts {
  /** A cast of one non-null value. */
  public interface Cast extends Serializable {
    Object apply(Object value, SqlClock clock);
  }

  private record Identity() implements Cast {
    @Override
    public Object apply(Object value, SqlClock clock) {
      return value;
    }
  }

  private record OfScalar(ScalarCast conversion) implements Cast {
    @Override
    public Object apply(Object value, SqlClock clock) {
      return conversion.apply(value, clock);
    }
  }

  private record OfRow(ImmutableList<Cast> fields) implements Cast {
    @Override
    public Object apply(Object row, SqlClock clock) {
      return new Tuple(
          IntStream.range(0, fields.size())
              .mapToObj(i -> unlessNull(fields.get(i), ((Tuple) row).get(i), clock))
              .toArray());
    }
  }

  private record OfArray(PhysicalType physicalType, Cast element) implements Cast {
    @Override
    public Object apply(Object array, SqlClock clock) {
      List<@Nullable Object> elements = new ArrayList<>();
      for (Object each :
          array instanceof String text ? ArrayLiteralParser.parse(text) : SqlArrays.of(array)) {
        elements.add(unlessNull(element, each, clock));
      }
      return SqlArrays.array(physicalType, elements);
    }
  }

  private record ToText(Cast element) implements Cast {
    @Override
    public Object apply(Object array, SqlClock clock) {
      if (TypedValueFormatter.isFromJsonFile(array)) {
        return Streams.stream((Bag) array)
            .map(row -> (String) element.apply(row, clock))
            .collect(joining(", ", "[", "]"));
      }
      return TypedValueFormatter.array(
          array, each -> (String) element.apply(each, clock), element instanceof ToText);
    }
  }

  private record ToJson(JsonEncoder encoder, JsonSqlType type) implements Cast {
    @Override
    public Object apply(Object container, SqlClock clock) {
      return type.of(encoder.encode(container, clock.zone()));
    }
  }

  /** Formats a row as PostgreSQL does, or as JSON if it was read from a JSON file. */
  private record RowToText(ImmutableList<Cast> fields) implements Cast {
    @Override
    public Object apply(Object row, SqlClock clock) {
      if (row instanceof JsonObjectTuple object) {
        return Jsonb.of(object.source()).toString();
      }
      return TypedValueFormatter.row(
          (Tuple) row, fields.size(), (value, i) -> (String) fields.get(i).apply(value, clock));
    }
  }

  private ContainerCasts() {}

  /** The container cast between two types, if there is one. */
  static Optional<Cast> between(RelDataType from, RelDataType to) {
    RelDataType element = to.getComponentType();
    if (ExtendedTypes.isJson(to) && JsonEncoder.of(from).isContainer()) {
      return Optional.of(new ToJson(JsonEncoder.of(from), (JsonSqlType) SqlTypes.of(to)));
    } else if (SqlTypeUtil.isCharacter(to) && from.isStruct()) {
      ImmutableList<Cast> fields =
          from.getFieldList().stream()
              .flatMap(field -> ofPart(field.getType(), to).stream())
              .collect(toImmutableList());
      return fields.size() == from.getFieldCount()
          ? Optional.of(new RowToText(fields))
          : Optional.empty();
    } else if (element != null
        && (from.getComponentType() != null || SqlTypeUtil.isCharacter(from))) {
      return ofPart(Objects.requireNonNullElse(from.getComponentType(), from), element)
          .map(cast -> new OfArray(PhysicalType.of(to), cast));
    } else if (from.getComponentType() != null && SqlTypeUtil.isCharacter(to)) {
      return ofPart(requireNonNull(from.getComponentType()), to).map(ToText::new);
    } else if (from.isStruct() && to.isStruct() && from.getFieldCount() == to.getFieldCount()) {
      ImmutableList<Cast> fields =
          Streams.zip(
                  from.getFieldList().stream(),
                  to.getFieldList().stream(),
                  (a, b) -> ofPart(a.getType(), b.getType()))
              .flatMap(Optional::stream)
              .collect(toImmutableList());
      return fields.size() == to.getFieldCount()
          ? Optional.of(new OfRow(fields))
          : Optional.empty();
    }
    return Optional.empty();
  }

  private static Optional<Cast> ofPart(RelDataType from, RelDataType to) {
    if (SqlTypeUtil.equalSansNullability(from, to) || from.getSqlTypeName() == SqlTypeName.NULL) {
      return Optional.of(new Identity());
    }
    return SqlCasts.exists(TypeFamily.of(from), TypeFamily.of(to))
        ? Optional.of(new OfScalar(ScalarCast.between(from, to)))
        : between(from, to);
  }

  /** Lowers a cast to a Java method call, if it is a container cast. */
  static Optional<RexNode> implement(RexBuilder rex, RexNode operand, RelDataType type, Span span) {
    if (SqlTypeUtil.isCharacter(type)
        && type.getPrecision() != RelDataType.PRECISION_NOT_SPECIFIED) {
      // A length limits the whole text, not that of each part.
      RelDataTypeFactory types = rex.getTypeFactory();
      RelDataType text =
          types.createTypeWithNullability(TypeFamily.TEXT.toType(types), type.isNullable());
      return implement(rex, operand, text, span)
          .map(whole -> SqlCasts.implement(rex, whole, type, span));
    }
    return between(operand.getType(), type)
        .map(
            cast ->
                JavaMethodOperator.of("CAST", ContainerCasts.class, "convert")
                    .binding(cast)
                    .at(span)
                    .call(rex, type, List.of(operand)));
  }

  public static Object convert(Cast cast, FunctionContext context, Object value) {
    return cast.apply(value, context.sqlClock());
  }

  private static @Nullable Object unlessNull(Cast cast, @Nullable Object value, SqlClock clock) {
    return value == null ? null : cast.apply(value, clock);
  }
}
