package dev.duroc.algebra;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Calcite's types for those of PostgreSQL that it lacks. Each is a VARBINARY with a length that
 * marks it, because Calcite copies a type by its name and length whenever it adds a cast. SQL's
 * bytea is the VARBINARY that has no length.
 */
public final class ExtendedTypes {
  public static final int JSON = 1;
  public static final int JSONB = 2;
  public static final int UUID = 16;

  /** The mark of {@code bit(n)} is this plus n. */
  public static final int BIT = 100;

  private ExtendedTypes() {}

  public static boolean isExtended(RelDataType type) {
    return type.getSqlTypeName() == SqlTypeName.VARBINARY;
  }

  public static boolean isJson(RelDataType type) {
    return isExtended(type) && (type.getPrecision() == JSON || type.getPrecision() == JSONB);
  }

  /** The error for any use of a bit string but the one that is supported. */
  public static DurocException bitStrings() {
    return Diagnostic.unsupported("this use of the type bit")
        .because(
            "it can only be a step from text to an integer, as in `('x' || md5(t))::bit(64)::bigint`")
        .fix("use an integer, a boolean or bytea")
        .toException();
  }
}
