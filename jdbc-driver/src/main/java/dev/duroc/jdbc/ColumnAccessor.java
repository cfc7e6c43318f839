package dev.duroc.jdbc;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Primitives;
import dev.duroc.jdbc.meta.JdbcType;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Map;
import java.util.TimeZone;
import javax.sql.rowset.serial.SerialBlob;
import javax.sql.rowset.serial.SerialClob;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.util.Cursor;
import org.joou.UByte;
import org.joou.UInteger;
import org.joou.ULong;
import org.joou.UShort;
import org.jspecify.annotations.Nullable;

/**
 * Accesses one column of a result's current row. Avatica's result set delegates every getter to
 * this class.
 */
final class ColumnAccessor implements Cursor.Accessor {
  private final RowCursor cursor;
  private final ColumnMetaData column;
  private final Class<?> defaultClass;
  private final TimeZone zone;

  ColumnAccessor(RowCursor cursor, ColumnMetaData column, TimeZone zone) {
    this.cursor = cursor;
    this.column = column;
    this.defaultClass = JdbcType.of(column.type).javaClass();
    this.zone = zone;
  }

  @Override
  public <T> @Nullable T getObject(Class<T> type) throws SQLException {
    return type == Object.class ? type.cast(getObject()) : get(Primitives.wrap(type), zone);
  }

  private <T> @Nullable T get(Class<T> type, TimeZone timeZone) throws SQLException {
    Object value = cursor.read(column.ordinal);
    return value == null ? null : ValueConversions.convert(value, column.type, type, timeZone);
  }

  @Override
  public boolean wasNull() {
    return cursor.wasNull();
  }

  @Override
  public @Nullable Object getObject() throws SQLException {
    return getObject(defaultClass);
  }

  @Override
  public @Nullable Object getObject(Map<String, Class<?>> userTypes) throws SQLException {
    return getObject();
  }

  @Override
  public boolean getBoolean() throws SQLException {
    return requireNonNullElse(get(Boolean.class, zone), false);
  }

  @Override
  public byte getByte() throws SQLException {
    return requireNonNullElse(get(Byte.class, zone), (byte) 0);
  }

  @Override
  public short getShort() throws SQLException {
    return requireNonNullElse(get(Short.class, zone), (short) 0);
  }

  @Override
  public int getInt() throws SQLException {
    return requireNonNullElse(get(Integer.class, zone), 0);
  }

  @Override
  public long getLong() throws SQLException {
    return requireNonNullElse(get(Long.class, zone), 0L);
  }

  @Override
  public float getFloat() throws SQLException {
    return requireNonNullElse(get(Float.class, zone), 0f);
  }

  @Override
  public double getDouble() throws SQLException {
    return requireNonNullElse(get(Double.class, zone), 0d);
  }

  @Override
  public @Nullable String getString() throws SQLException {
    return get(String.class, zone);
  }

  @Override
  public @Nullable BigDecimal getBigDecimal() throws SQLException {
    return get(BigDecimal.class, zone);
  }

  @Override
  public byte @Nullable [] getBytes() throws SQLException {
    return get(byte[].class, zone);
  }

  @Override
  public @Nullable Array getArray() throws SQLException {
    return get(Array.class, zone);
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(int scale) throws SQLException {
    BigDecimal value = getBigDecimal();
    return value == null ? null : value.setScale(scale, RoundingMode.HALF_UP);
  }

  @Override
  public @Nullable Date getDate(@Nullable Calendar calendar) throws SQLException {
    return get(Date.class, DateTimeConversions.zoneOf(calendar));
  }

  @Override
  public @Nullable Time getTime(@Nullable Calendar calendar) throws SQLException {
    return get(Time.class, DateTimeConversions.zoneOf(calendar));
  }

  @Override
  public @Nullable Timestamp getTimestamp(@Nullable Calendar calendar) throws SQLException {
    return get(Timestamp.class, DateTimeConversions.zoneOf(calendar));
  }

  @Override
  public @Nullable String getNString() throws SQLException {
    return getString();
  }

  @Override
  public @Nullable Reader getCharacterStream() throws SQLException {
    String text = getString();
    return text == null ? null : new StringReader(text);
  }

  @Override
  public @Nullable Reader getNCharacterStream() throws SQLException {
    return getCharacterStream();
  }

  @Override
  public @Nullable InputStream getBinaryStream() throws SQLException {
    byte[] bytes = getBytes();
    return bytes == null ? null : new ByteArrayInputStream(bytes);
  }

  @Override
  public @Nullable InputStream getAsciiStream() throws SQLException {
    return getBinaryStream();
  }

  @Override
  public @Nullable InputStream getUnicodeStream() throws SQLException {
    return getBinaryStream();
  }

  @Override
  public @Nullable Clob getClob() throws SQLException {
    String text = getString();
    return text == null ? null : new SerialClob(text.toCharArray());
  }

  @Override
  public @Nullable Blob getBlob() throws SQLException {
    byte[] bytes = getBytes();
    return bytes == null ? null : new SerialBlob(bytes);
  }

  @Override
  public @Nullable URL getURL() throws SQLException {
    return get(URL.class, zone);
  }

  @Override
  public @Nullable NClob getNClob() throws SQLException {
    return get(NClob.class, zone);
  }

  @Override
  public @Nullable SQLXML getSQLXML() throws SQLException {
    return get(SQLXML.class, zone);
  }

  @Override
  public @Nullable Ref getRef() throws SQLException {
    return get(Ref.class, zone);
  }

  @Override
  public @Nullable Struct getStruct() throws SQLException {
    return get(Struct.class, zone);
  }

  @Override
  public @Nullable UByte getUByte() throws SQLException {
    return get(UByte.class, zone);
  }

  @Override
  public @Nullable UShort getUShort() throws SQLException {
    return get(UShort.class, zone);
  }

  @Override
  public @Nullable UInteger getUInt() throws SQLException {
    return get(UInteger.class, zone);
  }

  @Override
  public @Nullable ULong getULong() throws SQLException {
    return get(ULong.class, zone);
  }
}
