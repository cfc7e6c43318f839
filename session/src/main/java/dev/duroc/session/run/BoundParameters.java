package dev.duroc.session.run;

import dev.duroc.sqlparser.tree.ParameterValue;
import dev.duroc.algebra.ExtendedTypes;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.session.result.ResultColumn;
import dev.duroc.sqltype.BasicType;
import dev.duroc.sqltype.SqlType;
import dev.duroc.sqltype.SqlTypes;
import dev.duroc.sqltype.SqlValueParser;
import dev.duroc.sqltype.TemporalType;
import dev.duroc.sqltype.TypeNames;
import dev.duroc.value.SqlTimeZone;
import dev.duroc.value.Timestamps;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The values of the {@code ?} parameters in a script's SQL. */
public record BoundParameters(List<ParameterValue> values) {
  /** Converts the values to the engine's representation of the types that a query expects. */
  public List<@Nullable Object> readAs(List<ResultColumn> needed) {
    if (needed.size() > values.size()) {
      throw Diagnostic.error(ErrorCode.UNDEFINED_PARAMETER, "no value was given for `?`")
          .fix("write the value itself, or prepare this query on its own through JDBC")
          .toException();
    }
    List<@Nullable Object> converted = new ArrayList<>();
    for (ResultColumn argument : needed) {
      String text = values.get(converted.size()).text();
      converted.add(text == null ? null : read(text, argument.type(), converted.size() + 1));
    }
    return converted;
  }

  private static Object read(String text, RelDataType type, int number) {
    SqlTypeName name = type.getSqlTypeName();
    // An array, a time or a value of an extended type stays a string, which the engine casts in the session's zone.
    SqlType entry = name == SqlTypeName.ARRAY || ExtendedTypes.isExtended(type) ? BasicType.TEXT : SqlTypes.of(type);
    Object value = entry.parse(text, SqlTimeZone.UTC);
    if (value != null && entry instanceof TemporalType) {
      value = text;
    }
    if (value == null && SqlTypeName.INT_TYPES.contains(name)) {
      // Any number can be compared with an integer.
      value = SqlValueParser.read(text, SqlTypeName.DECIMAL);
    }
    if (name == SqlTypeName.DATE
        && SqlValueParser.read(text, SqlTypeName.TIMESTAMP) instanceof Long timestamp
        && timestamp != Timestamps.ofDate(Timestamps.toDate(timestamp))) {
      // Likewise, any timestamp can be compared with a date.
      value = timestamp;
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
