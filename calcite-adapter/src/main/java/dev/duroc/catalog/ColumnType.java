package dev.duroc.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.algebra.FieldParser;
import dev.duroc.algebra.FunctionContext;
import dev.duroc.catalog.sniffer.IdentifierDetector;
import dev.duroc.catalog.sniffer.NestedType;
import dev.duroc.catalog.sniffer.TypeInference;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.sqltype.LocalizedValue;
import dev.duroc.sqltype.SqlValueParser;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * A column's type, and the reader of its fields.
 *
 * @param precision the most characters or digits, or {@link #UNLIMITED}
 * @param inferred whether it was worked out from the fields, so that none may change to fit it
 * @param nested the whole type, if it is a row, an array or a map
 */
public record ColumnType(
    SqlTypeName name,
    int precision,
    int scale,
    boolean inferred,
    Notation notation,
    @Nullable NestedType nested)
    implements FieldParser {
  public static final int UNLIMITED = RelDataType.PRECISION_NOT_SPECIFIED;

  /**
   * How a column's values are written.
   *
   * @param unit the sign of a currency or of per cent that they may have, or nothing
   * @param plusSigns whether the numbers that were seen had any
   * @param centuryStart the earliest year that one of two digits may be
   */
  public record Notation(
      LocalizedValue.Style style, String unit, boolean plusSigns, int centuryStart)
      implements Serializable {
    static final Notation PLAIN =
        new Notation(LocalizedValue.Style.AMERICAN, "", false, LocalizedValue.CENTURY_START);
  }

  public ColumnType(SqlTypeName name, int precision, int scale, boolean inferred) {
    this(name, precision, scale, inferred, Notation.PLAIN, null);
  }

  static ColumnType of(SqlTypeName name) {
    return new ColumnType(name, UNLIMITED, 0, false);
  }

  static ColumnType of(NestedType type) {
    return type.name() == SqlTypeName.VARCHAR
        ? of(SqlTypeName.VARCHAR)
        : new ColumnType(type.name(), UNLIMITED, 0, false, Notation.PLAIN, type);
  }

  ColumnType written(Notation how) {
    return new ColumnType(name, precision, scale, inferred, how, nested);
  }

  public RelDataType toType(RelDataTypeFactory types) {
    if (nested != null) {
      return nested.toType(types);
    } else if (precision == UNLIMITED) {
      return types.createSqlType(name);
    }
    return name == SqlTypeName.DECIMAL
        ? DurocTypeSystem.decimal(types, precision - scale, scale)
        : types.createSqlType(name, precision);
  }

  @Override
  public @Nullable Object parse(byte[] bytes, int from, int to, FunctionContext context) {
    return nested != null
        ? nested.parse(bytes, from, to, context)
        : parse(new String(bytes, from, to - from, UTF_8));
  }

  /** The value of a field of a column that is not nested, or null if it is not one. */
  public @Nullable Object parse(String field) {
    if (name == SqlTypeName.VARCHAR) {
      return precision != UNLIMITED
          ? SqlValueParser.fit(field, precision)
          : inferred && TypeInference.isValue(field) ? null : field;
    }
    LocalizedValue readings = LocalizedValue.of(field);
    String plain = readings.in(notation.style());
    if (plain == null
        || !(readings.unit().isEmpty() || readings.unit().equals(notation.unit()))
        || (inferred && !holdsUnchanged(field, plain))) {
      return null;
    }
    if (notation.centuryStart() != LocalizedValue.CENTURY_START
        && TypeInference.isInstant(TypeInference.of(plain))
        && LocalizedValue.hasShortYear(field, plain)) {
      plain = LocalizedValue.inCentury(plain, notation.centuryStart());
    }
    // A program that has no integers with gaps writes 12 as 12.0.
    boolean whole = SqlTypeName.INT_TYPES.contains(name);
    Object value = SqlValueParser.read(whole ? plain.replaceFirst("\\.0+$", "") : plain, name);
    return precision != UNLIMITED && value instanceof BigDecimal number
        ? SqlValueParser.fit(number, precision, scale)
        : value;
  }

  /** Whether a field agrees with those that the type was inferred from. */
  private boolean holdsUnchanged(String field, String reading) {
    SqlTypeName own = TypeInference.of(reading);
    if (IdentifierDetector.mayBeDialled(field) && !notation.plusSigns()) {
      return false;
    } else if (name == SqlTypeName.DOUBLE && TypeInference.exceedsDouble(reading)) {
      return false;
    }
    return TypeInference.widen(name, own) == name
        || (name == SqlTypeName.DECIMAL && own == SqlTypeName.DOUBLE);
  }

  /** Text counts as inferred only while no field of the column has been seen. */
  @Override
  public boolean takesPlainFields() {
    return name == SqlTypeName.VARCHAR
        ? !inferred
        : notation.style() == LocalizedValue.Style.AMERICAN;
  }

  @Override
  public boolean meansNull(String field) {
    return name != SqlTypeName.VARCHAR && TypeInference.meansNull(field);
  }

  @Override
  public Optional<Diagnostic> ambiguity(String field, String subject) {
    LocalizedValue value = LocalizedValue.of(field);
    return notation.style() == LocalizedValue.Style.UNKNOWN && value.isAmbiguous()
        ? Optional.of(CatalogErrors.ambiguous(subject, value, TypeInference.isInstant(name)))
        : Optional.empty();
  }

  @Override
  public String typeName() {
    if (inferred) {
      return name + " (inferred from the first rows)";
    }
    if (precision == UNLIMITED) {
      return name.getName();
    }
    return name + "(" + precision + (name == SqlTypeName.DECIMAL ? ", " + scale : "") + ")";
  }
}
