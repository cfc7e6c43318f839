package dev.duroc.jdbc;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.jdbc.meta.SqlExceptions;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.List;
import org.apache.calcite.avatica.AvaticaParameter;

/** The type that a statement expects for each of its {@code ?} parameters. */
record DurocParameterMetaData(List<AvaticaParameter> all) implements ParameterMetaData {
  @Override
  public int getParameterCount() {
    return all.size();
  }

  @Override
  public boolean isSigned(int index) throws SQLException {
    return at(index).signed;
  }

  @Override
  public int getPrecision(int index) throws SQLException {
    return at(index).precision;
  }

  @Override
  public int getScale(int index) throws SQLException {
    return at(index).scale;
  }

  @Override
  public int getParameterType(int index) throws SQLException {
    return at(index).parameterType;
  }

  @Override
  public String getParameterTypeName(int index) throws SQLException {
    return at(index).typeName;
  }

  @Override
  public String getParameterClassName(int index) throws SQLException {
    return at(index).className;
  }

  @Override
  public int isNullable(int index) throws SQLException {
    at(index);
    return parameterNullable;
  }

  @Override
  public int getParameterMode(int index) throws SQLException {
    at(index);
    return parameterModeIn;
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    if (!isWrapperFor(type)) {
      throw SqlExceptions.unsupported("unwrapping parameters as " + type.getName());
    }
    return type.cast(this);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }

  @CanIgnoreReturnValue
  private AvaticaParameter at(int index) throws SQLException {
    if (index < 1 || index > all.size()) {
      throw SqlExceptions.of(
          "07009", "there is no parameter " + index + "; the statement has " + all.size());
    }
    return all.get(index - 1);
  }
}
