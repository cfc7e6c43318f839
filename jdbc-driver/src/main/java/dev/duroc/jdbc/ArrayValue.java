package dev.duroc.jdbc;

import dev.duroc.jdbc.meta.JdbcType;
import dev.duroc.jdbc.meta.Signatures;
import dev.duroc.jdbc.meta.SqlExceptions;
import dev.duroc.sqltype.TypedValueFormatter;
import dev.duroc.value.Tuple;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** A SQL array. Its elements have the same representation as in an Avatica frame. */
final class ArrayValue implements Array {
  private final ColumnMetaData.AvaticaType elementType;
  private final List<?> elements;
  private final TimeZone zone;

  ArrayValue(ColumnMetaData.AvaticaType elementType, List<?> elements, TimeZone zone) {
    this.elementType = elementType;
    this.elements = elements;
    this.zone = zone;
  }

  /**
   * Creates an array for use as a parameter. Parameters are sent as text, so the elements are
   * stored as strings.
   */
  static Array of(String typeName, Object[] values) throws SQLException {
    List<@Nullable String> texts = new ArrayList<>();
    for (Object value : values) {
      texts.add(value == null ? null : ParameterText.of(value));
    }
    return new ArrayValue(
        ColumnMetaData.scalar(Types.VARCHAR, typeName, ColumnMetaData.Rep.STRING),
        texts,
        TimeZone.getDefault());
  }

  @Override
  public String getBaseTypeName() {
    return elementType.name;
  }

  @Override
  public int getBaseType() {
    return elementType.id;
  }

  @Override
  public Object getArray() throws SQLException {
    return getArray(1, elements.size());
  }

  @Override
  public Object getArray(Map<String, Class<?>> userTypes) throws SQLException {
    return getArray();
  }

  @Override
  public Object getArray(long first, int count, Map<String, Class<?>> userTypes)
      throws SQLException {
    return getArray(first, count);
  }

  @Override
  public Object getArray(long first, int count) throws SQLException {
    List<?> part = slice(first, count);
    Class<?> type = JdbcType.of(elementType).javaClass();
    @Nullable Object[] array = (Object[]) java.lang.reflect.Array.newInstance(type, part.size());
    for (int i = 0; i < array.length; i++) {
      Object element = part.get(i);
      array[i] =
          element == null ? null : ValueConversions.convert(element, elementType, type, zone);
    }
    return array;
  }

  @Override
  public ResultSet getResultSet() throws SQLException {
    return getResultSet(1, elements.size());
  }

  @Override
  public ResultSet getResultSet(Map<String, Class<?>> userTypes) throws SQLException {
    return getResultSet();
  }

  @Override
  public ResultSet getResultSet(long first, int count, Map<String, Class<?>> userTypes)
      throws SQLException {
    return getResultSet(first, count);
  }

  @Override
  public ResultSet getResultSet(long first, int count) throws SQLException {
    List<Object> rows = new ArrayList<>();
    for (Object element : slice(first, count)) {
      rows.add(Arrays.asList(first + rows.size(), element));
    }
    Meta.Signature signature =
        Signatures.of(
            List.of("INDEX", "VALUE"), List.of(JdbcType.BIGINT, JdbcType.of(elementType)));
    return DurocResultSet.of(null, signature, Meta.Frame.create(0, true, rows));
  }

  @Override
  public void free() {
    // The array holds nothing but memory.
  }

  /** Formats the array as PostgreSQL does, for example {@code {1,NULL,3}}. */
  @Override
  public String toString() {
    return TypedValueFormatter.array(
        new Tuple(elements.toArray()), it -> ValueConversions.text(it, elementType, zone), false);
  }

  private List<?> slice(long first, int count) throws SQLException {
    if (first < 1 || first > elements.size() + 1L || count < 0) {
      throw SqlExceptions.of(
          "2202E", "an array of " + elements.size() + " has no element " + first);
    }
    return elements.subList((int) first - 1, (int) Math.min(elements.size(), first - 1 + count));
  }
}
