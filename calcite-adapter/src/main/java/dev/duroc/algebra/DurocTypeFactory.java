package dev.duroc.algebra;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.List;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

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
      case TIME, TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          createSqlType(name, typeSystem.getDefaultPrecision(name));
      default -> super.createSqlType(name);
    };
  }

  /** Calcite's implicit casts name an interval type in this way, which its own factory rejects. */
  @Override
  public RelDataType createSqlType(SqlTypeName name, int precision, int scale) {
    return SqlTypeName.INTERVAL_TYPES.contains(name)
        ? createSqlIntervalType(
            new SqlIntervalQualifier(name.getStartUnit(), name.getEndUnit(), SqlParserPos.ZERO))
        : super.createSqlType(name, precision, scale);
  }

  /** An {@linkplain ExtendedTypes extended type} combines only with itself, literals and NULL. */
  @Override
  public @Nullable RelDataType leastRestrictive(List<RelDataType> types, SqlTypeMappingRule rule) {
    RelDataType extended =
        types.stream().filter(ExtendedTypes::isExtended).findFirst().orElse(null);
    if (extended == null) {
      RelDataType timestamp = DurocTypeSystem.commonTimestamp(this, types);
      return timestamp != null
          ? timestamp
          : adjustNumeric(super.leastRestrictive(types, rule), types);
    }
    boolean alike =
        types.stream()
            .allMatch(
                type ->
                    SqlTypeUtil.equalSansNullability(type, extended)
                        || type.getSqlTypeName() == SqlTypeName.CHAR
                        || type.getSqlTypeName() == SqlTypeName.NULL);
    return alike
        ? createTypeWithNullability(extended, types.stream().anyMatch(RelDataType::isNullable))
        : null;
  }

  /**
   * Adjusts Calcite's common type of numbers. REAL takes in exact numbers, and those of different
   * scales combine as the unconstrained DECIMAL, so that none is padded.
   */
  private @Nullable RelDataType adjustNumeric(
      @Nullable RelDataType common, List<RelDataType> types) {
    if (common != null
        && SqlTypeUtil.isApproximateNumeric(common)
        && types.stream()
            .filter(SqlTypeUtil::isApproximateNumeric)
            .allMatch(type -> type.getSqlTypeName() == SqlTypeName.REAL)) {
      return createTypeWithNullability(createSqlType(SqlTypeName.REAL), common.isNullable());
    }
    return common != null
            && SqlTypeUtil.isDecimal(common)
            && !isJavaType(common)
            && types.stream()
                .anyMatch(
                    type ->
                        SqlTypeUtil.isExactNumeric(type) && type.getScale() != common.getScale())
        ? createTypeWithNullability(DurocTypeSystem.unconstrainedDecimal(this), common.isNullable())
        : common;
  }
}
