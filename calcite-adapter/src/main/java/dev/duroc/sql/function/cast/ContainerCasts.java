package dev.duroc.sql.function.cast;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sqltype.TypedValueFormatter;
import dev.duroc.value.Tuple;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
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
    Object apply(Object value);
  }

  private record Identity() implements Cast {
    @Override
    public Object apply(Object value) {
      return value;
    }
  }

  private record OfScalar(ScalarCast conversion) implements Cast {
    @Override
    public Object apply(Object value) {
      return conversion.apply(value);
    }
  }

  private record OfRow(ImmutableList<Cast> fields) implements Cast {
    @Override
    public Object apply(Object row) {
      return new Tuple(
          IntStream.range(0, fields.size())
              .mapToObj(i -> unlessNull(fields.get(i), ((Tuple) row).get(i)))
              .toArray());
    }
  }

  private record OfArray(PhysicalType physicalType, Cast element) implements Cast {
    @Override
    public Object apply(Object array) {
      List<@Nullable Object> elements = new ArrayList<>();
      for (Object each :
          array instanceof String text ? ArrayLiteralParser.parse(text) : SqlArrays.of(array)) {
        elements.add(unlessNull(element, each));
      }
      return SqlArrays.array(physicalType, elements);
    }
  }

  private record ToText(Cast element) implements Cast {
    @Override
    public Object apply(Object array) {
      return TypedValueFormatter.array(
          array, each -> (String) element.apply(each), element instanceof ToText);
    }
  }

  private ContainerCasts() {}

  /** The container cast between two types, if there is one. */
  static Optional<Cast> between(RelDataType from, RelDataType to) {
    RelDataType element = to.getComponentType();
    if (element != null && (from.getComponentType() != null || SqlTypeUtil.isCharacter(from))) {
      return ofPart(Objects.requireNonNullElse(from.getComponentType(), from), element)
          .map(cast -> new OfArray(PhysicalType.of(to), cast));
    } else if (SqlArrays.isPlainArray(from) && SqlTypeUtil.isCharacter(to)) {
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
    return between(operand.getType(), type)
        .map(
            cast ->
                JavaMethodOperator.of("CAST", ContainerCasts.class, "convert")
                    .binding(cast)
                    .at(span)
                    .call(rex, type, List.of(operand)));
  }

  public static Object convert(Cast cast, Object value) {
    return cast.apply(value);
  }

  private static @Nullable Object unlessNull(Cast cast, @Nullable Object value) {
    return value == null ? null : cast.apply(value);
  }
}
