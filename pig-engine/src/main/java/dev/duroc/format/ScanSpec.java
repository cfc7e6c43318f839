package dev.duroc.format;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.algebra.FieldParser;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.PhysicalType;
import java.io.Serializable;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * What to read from each record of a {@link FileScan}'s files.
 *
 * @param fieldsWanted how many leading fields must be found; the rest of a line is skipped
 */
public record ScanSpec(FileFormat format, ImmutableList<Column> columns, int fieldsWanted)
    implements Serializable {

  /**
   * The precision of a type that has no limit, and the value of {@link #fieldsWanted} when all
   * fields are needed.
   */
  public static final int UNLIMITED = Integer.MAX_VALUE;

  /** The {@code read} method of {@link TextScan} that gives a column's values. */
  public enum Accessor {
    INTEGER,
    DATE,
    DOUBLE,
    DECIMAL,
    TEXT,
    BYTES,
    VALUE;

    public static Accessor of(RelDataType type) {
      return switch (PhysicalType.of(type)) {
        case TEXT -> SqlTypeUtil.isCharacter(type) ? TEXT : VALUE;
        case DOUBLE -> DOUBLE;
        case DECIMAL, BIG_DECIMAL -> DECIMAL;
        case ANY -> BYTES;
        default -> SqlTypeUtil.isDate(type) ? DATE : SqlTypeUtil.isIntType(type) ? INTEGER : VALUE;
      };
    }
  }

  /**
   * A column, with the limits of its type that the scanner needs in order to convert it.
   *
   * @param precision the maximum number of characters of a string, or digits of a number, that are
   *     certain to fit
   * @param scale the number of digits after a decimal's point, or -1 if each value has its own
   *     scale
   * @param plain the result of {@link FieldParser#allowsDirectParsing}
   */
  public record Column(
      String name,
      FileScan.Column source,
      Accessor accessor,
      boolean nullable,
      int precision,
      int scale,
      boolean plain)
      implements Serializable {

    public static Column of(String name, RelDataType type, FileScan.Column source) {
      PhysicalType physicalType = PhysicalType.of(type);
      int precision =
          type.getPrecision() < 0 || physicalType == PhysicalType.BIG_DECIMAL
              ? UNLIMITED
              : type.getPrecision();
      if (SqlTypeUtil.isIntType(type)) {
        // Some numbers with as many digits as the type's precision do not fit.
        precision--;
      }
      boolean hasScale =
          physicalType == PhysicalType.DECIMAL && !DurocTypeSystem.isUnconstrained(type);
      int scale = hasScale ? type.getScale() : -1;
      return new Column(
          name,
          source,
          Accessor.of(type),
          type.isNullable(),
          precision,
          scale,
          source.parser().allowsDirectParsing());
    }
  }
}
