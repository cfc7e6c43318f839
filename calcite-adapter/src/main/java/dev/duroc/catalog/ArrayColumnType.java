package dev.duroc.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.algebra.FunctionContext;
import dev.duroc.catalog.sniffer.NestedType;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.sqltype.ArrayLiteralParser;
import dev.duroc.sqltype.BasicType;
import dev.duroc.sqltype.BinaryType;
import dev.duroc.sqltype.JsonSqlType;
import dev.duroc.sqltype.LocalizedValue;
import dev.duroc.sqltype.SqlType;
import dev.duroc.sqltype.TemporalType;
import dev.duroc.value.JsonText;
import dev.duroc.value.JsonValue;
import dev.duroc.value.SqlTimeZone;
import dev.duroc.value.Tuple;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * A column that is declared as an array. A field is PostgreSQL's text form, <code>{1,2}</code>, or,
 * in a file that Duroc did not write, also a JSON array.
 *
 * @param managed whether Duroc wrote the rows. The storage format allows a single value of the
 *     element type there, or any text for a type that it stores as text. Such a field is read as an
 *     array of that one element.
 */
record ArrayColumnType(ColumnType element, boolean managed) implements NestedType {
  /** Accepts only those spellings of a date that have one meaning. */
  private static final ColumnType.Notation UNAMBIGUOUS =
      new ColumnType.Notation(
          LocalizedValue.Style.UNKNOWN, "", false, LocalizedValue.CENTURY_START, false);

  @Override
  public SqlTypeName name() {
    return SqlTypeName.ARRAY;
  }

  @Override
  public String typeName() {
    return element.typeName() + "[]";
  }

  /** A length or scale limits what the column holds, not what an expression adds to its arrays. */
  @Override
  public RelDataType toType(RelDataTypeFactory types) {
    RelDataType unlimited = element.entry().create(types, SqlType.UNLIMITED, 0);
    return types.createArrayType(types.createTypeWithNullability(unlimited, true), -1);
  }

  @Override
  public @Nullable Object parse(byte[] bytes, int from, int to, FunctionContext context) {
    Tuple array = parse(new String(bytes, from, to - from, UTF_8));
    if (array != null || !managed) {
      return array;
    }
    Object only = element.inManagedTable().parse(bytes, from, to, context);
    return only == null ? null : Tuple.of(only);
  }

  /** Returns null unless the field is an array of one dimension whose elements all fit. */
  @Nullable Tuple parse(String field) {
    List<@Nullable String> texts =
        !managed && field.stripLeading().startsWith("[") ? splitJson(field) : split(field);
    if (texts == null) {
      return null;
    }
    @Nullable Object[] values = new Object[texts.size()];
    for (int i = 0; i < values.length; i++) {
      String text = texts.get(i);
      values[i] = text == null ? null : parseElement(text);
      if (text != null && values[i] == null) {
        return null;
      }
    }
    return new Tuple(values);
  }

  private @Nullable Object parseElement(String text) {
    SqlType type = element.entry();
    if (type instanceof TemporalType) {
      return (managed ? element : element.withNotation(UNAMBIGUOUS)).parse(text);
    } else if (type == BasicType.TEXT) {
      return element.parse(text);
    }
    Object value = type.parse(text, SqlTimeZone.UTC);
    if (value == null && managed && type == BinaryType.UUID) {
      // An invalid UUID is kept as it was written, also once its row has been rewritten as an
      // array.
      return text;
    }
    return value instanceof BigDecimal
        ? type.fit(value, element.precision(), element.scale())
        : value;
  }

  private static @Nullable List<@Nullable String> split(String field) {
    try {
      return ArrayLiteralParser.parse(field);
    } catch (DurocException e) {
      // The scanner reports the field, with its file and line.
      return null;
    }
  }

  private @Nullable List<@Nullable String> splitJson(String field) {
    JsonText array = JsonText.parse(field);
    if (array == null) {
      return null;
    }
    boolean ofJson = element.scalar() instanceof JsonSqlType;
    List<@Nullable String> texts = new ArrayList<>();
    for (JsonValue each : array.elements()) {
      if (each.kind() == JsonValue.Kind.ARRAY && !ofJson) {
        return null;
      }
      texts.add(ofJson && each.kind() != JsonValue.Kind.NULL ? each.toString() : each.asText());
    }
    return texts;
  }
}
