package dev.duroc.session.result;

import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.algebra.Representation;
import dev.duroc.sqltext.TypeNames;
import dev.duroc.sqltext.TypedText;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;

/** A column of a result or of a table. */
public record Column(String name, RelDataType type) {
  public static List<Column> of(RelDataType rowType) {
    return rowType.getFieldList().stream()
        .map(field -> new Column(field.getName(), field.getType()))
        .toList();
  }

  public static List<Column> zip(List<String> names, List<RelDataType> types) {
    return IntStream.range(0, names.size())
        .mapToObj(i -> new Column(names.get(i), types.get(i)))
        .toList();
  }

  /** The most digits or characters that a value can have, if the type sets a limit. */
  public OptionalInt length() {
    boolean limited =
        switch (Representation.of(type)) {
          case DECIMAL -> !DurocTypeSystem.isUnconstrained(type);
          case TEXT -> type.getPrecision() > 0;
          default -> false;
        };
    return limited ? OptionalInt.of(type.getPrecision()) : OptionalInt.empty();
  }

  /** The type as CREATE TABLE would spell it. */
  public String typeName() {
    if (length().isEmpty()) {
      return TypeNames.of(type);
    }
    return Representation.of(type) == Representation.TEXT
        ? "varchar(" + type.getPrecision() + ")"
        : "decimal(" + type.getPrecision() + ", " + type.getScale() + ")";
  }

  /** One of the column's values as SQL clients show it. Tuples, bags and maps look as in Pig. */
  public String text(Object value) {
    return TypedText.of(value, type);
  }
}
