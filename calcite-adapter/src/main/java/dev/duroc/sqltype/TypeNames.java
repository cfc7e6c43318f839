package dev.duroc.sqltype;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.SpellingSuggester;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** The names that PostgreSQL, MySQL, Hive and Oracle have for Duroc's SQL types. */
public final class TypeNames {
  private static final Map<String, SqlTypeName> TYPES =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  static {
    name(SqlTypeName.BOOLEAN, "BOOLEAN", "BOOL");
    name(SqlTypeName.SMALLINT, "SMALLINT", "INT2", "TINYINT", "SMALLSERIAL");
    name(SqlTypeName.INTEGER, "INTEGER", "INT", "INT4", "MEDIUMINT", "SERIAL");
    name(SqlTypeName.BIGINT, "BIGINT", "INT8", "BIGSERIAL", "SIGNED");
    name(SqlTypeName.DECIMAL, "DECIMAL", "NUMERIC", "DEC", "NUMBER");
    name(SqlTypeName.REAL, "REAL", "FLOAT4");
    name(SqlTypeName.DOUBLE, "DOUBLE", "FLOAT", "FLOAT8");
    name(SqlTypeName.VARCHAR, "VARCHAR", "TEXT", "STRING", "CHAR", "CHARACTER", "VARCHAR2");
    name(SqlTypeName.VARCHAR, "NVARCHAR", "NCHAR", "CLOB", "MEDIUMTEXT", "LONGTEXT");
    name(SqlTypeName.DATE, "DATE");
    name(SqlTypeName.TIME, "TIME");
    name(SqlTypeName.TIMESTAMP, "TIMESTAMP", "DATETIME", "TIMESTAMPTZ");
  }

  private TypeNames() {}

  private static void name(SqlTypeName type, String... names) {
    Arrays.stream(names).forEach(name -> TYPES.put(name, type));
  }

  public static Optional<SqlTypeName> find(String name) {
    return Optional.ofNullable(TYPES.get(name));
  }

  public static Diagnostic unknown(String name) {
    return Diagnostic.error(ErrorCode.TYPE_MISMATCH, "no type named `" + name + "`")
        .fix(
            SpellingSuggester.suggest(
                name,
                TYPES.keySet(),
                "use BOOLEAN, INTEGER, BIGINT, DECIMAL, DOUBLE, VARCHAR, DATE, TIME or TIMESTAMP"));
  }

  /** Returns the name of a type in messages: {@code text}, {@code integer}. */
  public static String of(RelDataType type) {
    if (SqlTypeUtil.isCharacter(type)) {
      return "text";
    }
    return SqlTypeUtil.isInterval(type)
        ? "interval"
        : type.getSqlTypeName().getName().toLowerCase(Locale.ROOT);
  }
}
