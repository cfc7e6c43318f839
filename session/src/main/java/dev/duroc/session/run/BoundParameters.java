package dev.duroc.session.run;

import dev.duroc.algebra.ExtendedTypes;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.session.result.ResultColumn;
import dev.duroc.sqltype.SqlValueParser;
import dev.duroc.sqltype.TypeNames;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The values of the {@code ?} parameters in a script's SQL, as strings. */
public record BoundParameters(List<@Nullable String> texts) {
  /** Converts the values to the engine's representation of the types that a query expects. */
  public List<@Nullable Object> readAs(List<ResultColumn> needed) {
    if (needed.size() > texts.size()) {
      throw Diagnostic.error(ErrorCode.UNDEFINED_PARAMETER, "no value was given for `?`")
          .fix("write the value itself, or prepare this query on its own through JDBC")
          .toException();
    }
    List<@Nullable Object> values = new ArrayList<>();
    for (ResultColumn argument : needed) {
      String text = texts.get(values.size());
      values.add(text == null ? null : read(text, argument.type(), values.size() + 1));
    }
    return values;
  }

  private static Object read(String text, RelDataType type, int number) {
    SqlTypeName name = type.getSqlTypeName();
    // An array or a value of an extended type stays a string, which the engine casts.
    Object value =
        name == SqlTypeName.ARRAY || ExtendedTypes.isExtended(type)
            ? text
            : SqlValueParser.read(text, name);
    if (value == null && SqlTypeName.INT_TYPES.contains(name)) {
      // Any number can be compared with an integer.
      value = SqlValueParser.read(text, SqlTypeName.DECIMAL);
    }
    if (name == SqlTypeName.DATE
        && SqlValueParser.read(text, SqlTypeName.TIMESTAMP) instanceof Long millis
        && millis % SqlValueParser.MILLIS_PER_DAY != 0) {
      // Likewise, any timestamp can be compared with a date.
      value = millis;
    }
    if (value == null) {
      throw Diagnostic.error(
              ErrorCode.BAD_VALUE, "parameter " + number + " cannot be `" + text + "`")
          .because("the query needs a value of type " + TypeNames.of(type) + " there")
          .toException();
    }
    return value;
  }
}
