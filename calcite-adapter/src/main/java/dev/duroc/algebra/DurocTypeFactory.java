package dev.duroc.algebra;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;

/** Makes types whose text is Unicode, without the JVM-wide setting that Calcite has for that. */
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
