package dev.duroc.session.result;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.sqltype.TypeNames;
import dev.duroc.sqltype.TypedValueFormatter;
import dev.duroc.value.SqlTimeZone;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** A column of a result or of a table. */
public record ResultColumn(String name, RelDataType type) {
  public static List<ResultColumn> of(RelDataType rowType) {
    return rowType.getFieldList().stream()
        .map(field -> new ResultColumn(field.getName(), field.getType()))
        .toList();
  }

  public static List<ResultColumn> zip(List<String> names, List<RelDataType> types) {
    return IntStream.range(0, names.size())
        .mapToObj(i -> new ResultColumn(names.get(i), types.get(i)))
        .toList();
  }

  /** The maximum number of digits or characters in a value, if the type has a limit. */
  public OptionalInt length() {
    boolean limited =
        switch (PhysicalType.of(type)) {
          case DECIMAL -> !DurocTypeSystem.isUnconstrained(type);
          case TEXT -> SqlTypeUtil.isCharacter(type) && type.getPrecision() > 0;
          default -> false;
        };
    return limited ? OptionalInt.of(type.getPrecision()) : OptionalInt.empty();
  }

  /** The type as CREATE TABLE would spell it. */
  public String typeName() {
    if (SqlArrays.isPlainArray(type)) {
      return TypeNames.of(requireNonNull(type.getComponentType())) + "[]";
    } else if (length().isEmpty()) {
      return TypeNames.of(type);
    }
    return PhysicalType.of(type) == PhysicalType.TEXT
        ? "varchar(" + type.getPrecision() + ")"
        : "decimal(" + type.getPrecision() + ", " + type.getScale() + ")";
  }

  /**
   * Formats one of the column's values as SQL clients show it. Tuples, bags and maps are formatted
   * as in Pig.
   */
  public String text(Object value, SqlTimeZone zone) {
    return TypedValueFormatter.of(value, type, zone);
  }
}
