package dev.duroc.algebra;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * A type factory whose character types are Unicode, without relying on Calcite's JVM-wide setting.
 */
final class DurocTypeFactory extends JavaTypeFactoryImpl {
  DurocTypeFactory() {
    super(DurocTypeSystem.INSTANCE);
  }

  @Override
  public Charset getDefaultCharset() {
    return UTF_8;
  }

  @Override
  public RelDataType createSqlType(SqlTypeName name) {
    return switch (name) {
      case DECIMAL -> DurocTypeSystem.unconstrainedDecimal(this);
      case TIME, TIMESTAMP -> createSqlType(name, typeSystem.getDefaultPrecision(name));
      default -> super.createSqlType(name);
    };
  }
}
