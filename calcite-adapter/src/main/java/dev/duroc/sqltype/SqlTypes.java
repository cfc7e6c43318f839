package dev.duroc.sqltype;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import java.util.Locale;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;

/** The list of SQL's scalar types, and the lookup of a Calcite type's entry. */
public final class SqlTypes {
  /** The first entry that matches wins, so a type that shares another's name must precede it. */
  static final ImmutableList<SqlType> ALL =
      ImmutableList.<SqlType>builder()
          .add(BasicType.values())
          .add(TemporalType.values())
          .add(JsonSqlType.values())
          .add(BinaryType.values())
          .build();

  private SqlTypes() {}

  /** The entry for a type, unless it is a container or one of Pig's own types. */
  public static Optional<SqlType> find(RelDataType type) {
    for (SqlType entry : ALL) {
      if (entry.matches(type)) {
        return Optional.of(entry);
      }
    }
    return builtIn(type.getSqlTypeName());
  }

  /** The entry for a type that must have one. */
  public static SqlType of(RelDataType type) {
    return find(type).orElseThrow(() -> noEntry(type.getSqlTypeName()));
  }

  /** The entry for one of Calcite's own types. */
  public static SqlType of(SqlTypeName name) {
    return builtIn(name).orElseThrow(() -> noEntry(name));
  }

  private static Optional<SqlType> builtIn(SqlTypeName name) {
    return Optional.ofNullable(
        switch (name) {
          case BOOLEAN -> BasicType.BOOLEAN;
          case TINYINT, SMALLINT -> BasicType.SMALLINT;
          case INTEGER -> BasicType.INTEGER;
          case BIGINT -> BasicType.BIGINT;
          case DECIMAL -> BasicType.DECIMAL;
          case REAL -> BasicType.REAL;
          case FLOAT, DOUBLE -> BasicType.DOUBLE;
          case CHAR, VARCHAR, NULL, UNKNOWN -> BasicType.TEXT;
          case DATE -> TemporalType.DATE;
          case TIME -> TemporalType.TIME;
          case TIMESTAMP -> TemporalType.TIMESTAMP;
          case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> TemporalType.TIMESTAMPTZ;
          default -> SqlTypeName.INTERVAL_TYPES.contains(name) ? TemporalType.INTERVAL : null;
        });
  }

  private static DurocException noEntry(SqlTypeName name) {
    return Diagnostic.unsupported("reading text as " + name.getName().toLowerCase(Locale.ROOT))
        .toException();
  }
}
