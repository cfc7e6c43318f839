package dev.duroc.jdbc;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** Implements JDBC's many parameter setters in terms of {@link #setObject(int, Object)}. */
interface ParameterSetters extends PreparedStatement {
  @Override
  void setObject(int index, @Nullable Object value) throws SQLException;

  @Override
  default void setBoolean(int index, boolean value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setByte(int index, byte value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setShort(int index, short value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setInt(int index, int value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setLong(int index, long value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setFloat(int index, float value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setDouble(int index, double value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setBigDecimal(int index, @Nullable BigDecimal value) throws SQLException {
    setObject(index, value, Types.DECIMAL);
  }

  @Override
  default void setString(int index, @Nullable String value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setNString(int index, @Nullable String value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setBytes(int index, byte @Nullable [] value) throws SQLException {
    setObject(index, value, Types.BINARY);
  }

  @Override
  default void setDate(int index, @Nullable Date value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setTime(int index, @Nullable Time value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setTimestamp(int index, @Nullable Timestamp value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setURL(int index, @Nullable URL value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setArray(int index, @Nullable Array value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setRef(int index, @Nullable Ref value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setRowId(int index, @Nullable RowId value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setBlob(int index, @Nullable Blob value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setClob(int index, @Nullable Clob value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setNClob(int index, @Nullable NClob value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setSQLXML(int index, @Nullable SQLXML value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setCharacterStream(int index, @Nullable Reader value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setNCharacterStream(int index, @Nullable Reader value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setClob(int index, @Nullable Reader value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setNClob(int index, @Nullable Reader value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setAsciiStream(int index, @Nullable InputStream value) throws SQLException {
    setObject(index, ParameterText.asText(value));
  }

  @Override
  default void setBinaryStream(int index, @Nullable InputStream value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setBlob(int index, @Nullable InputStream value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setCharacterStream(int index, @Nullable Reader value, int length)
      throws SQLException {
    setObject(index, ParameterText.limit(value, length));
  }

  @Override
  default void setCharacterStream(int index, @Nullable Reader value, long length)
      throws SQLException {
    setObject(index, ParameterText.limit(value, length));
  }

  @Override
  default void setNCharacterStream(int index, @Nullable Reader value, long length)
      throws SQLException {
    setObject(index, ParameterText.limit(value, length));
  }

  @Override
  default void setClob(int index, @Nullable Reader value, long length) throws SQLException {
    setObject(index, ParameterText.limit(value, length));
  }

  @Override
  default void setNClob(int index, @Nullable Reader value, long length) throws SQLException {
    setObject(index, ParameterText.limit(value, length));
  }

  @Override
  default void setAsciiStream(int index, @Nullable InputStream value, int length)
      throws SQLException {
    setObject(index, ParameterText.asText(ParameterText.limit(value, length)));
  }

  @Override
  default void setAsciiStream(int index, @Nullable InputStream value, long length)
      throws SQLException {
    setObject(index, ParameterText.asText(ParameterText.limit(value, length)));
  }

  @Override
  default void setBinaryStream(int index, @Nullable InputStream value, int length)
      throws SQLException {
    setObject(index, ParameterText.limit(value, length));
  }

  @Override
  default void setBinaryStream(int index, @Nullable InputStream value, long length)
      throws SQLException {
    setObject(index, ParameterText.limit(value, length));
  }

  @Override
  default void setBlob(int index, @Nullable InputStream value, long length) throws SQLException {
    setObject(index, ParameterText.limit(value, length));
  }

  @Deprecated
  @Override
  default void setUnicodeStream(int index, @Nullable InputStream value, int length)
      throws SQLException {
    setObject(index, ParameterText.asText(ParameterText.limit(value, length)));
  }

  @Override
  default void setDate(int index, @Nullable Date value, @Nullable Calendar calendar)
      throws SQLException {
    setObject(
        index,
        value == null ? null : ParameterText.of(value, DateTimeConversions.zoneOf(calendar)));
  }

  @Override
  default void setTime(int index, @Nullable Time value, @Nullable Calendar calendar)
      throws SQLException {
    setObject(
        index,
        value == null ? null : ParameterText.of(value, DateTimeConversions.zoneOf(calendar)));
  }

  @Override
  default void setTimestamp(int index, @Nullable Timestamp value, @Nullable Calendar calendar)
      throws SQLException {
    setObject(
        index,
        value == null ? null : ParameterText.of(value, DateTimeConversions.zoneOf(calendar)));
  }

  @Override
  default void setNull(int index, int type) throws SQLException {
    setObject(index, ParameterTypes.nullOf(type, null));
  }

  @Override
  default void setNull(int index, int type, String typeName) throws SQLException {
    setObject(index, ParameterTypes.nullOf(type, typeName));
  }

  @Override
  default void setObject(int index, @Nullable Object value, int type) throws SQLException {
    setObject(index, ParameterTypes.convert(value, type));
  }

  @Override
  default void setObject(int index, @Nullable Object value, int type, int scale)
      throws SQLException {
    boolean exact = type == Types.DECIMAL || type == Types.NUMERIC;
    Object converted = ParameterTypes.convert(value, type);
    setObject(
        index,
        exact && scale >= 0 && converted instanceof BigDecimal decimal
            ? decimal.setScale(scale, RoundingMode.HALF_UP)
            : converted);
  }

  @Override
  default void setObject(int index, @Nullable Object value, SQLType type) throws SQLException {
    setObject(index, value, type.getVendorTypeNumber());
  }

  @Override
  default void setObject(int index, @Nullable Object value, SQLType type, int scale)
      throws SQLException {
    setObject(index, value, type.getVendorTypeNumber(), scale);
  }
}
