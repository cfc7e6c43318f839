package dev.duroc.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.ExtendedTypes;
import dev.duroc.algebra.FieldParser;
import dev.duroc.algebra.FunctionContext;
import dev.duroc.catalog.sniffer.IdentifierDetector;
import dev.duroc.catalog.sniffer.NestedType;
import dev.duroc.catalog.sniffer.TypeInference;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.dialect.Collation;
import dev.duroc.sqltype.BasicType;
import dev.duroc.sqltype.BinaryType;
import dev.duroc.sqltype.DataType;
import dev.duroc.sqltype.DeclaredType;
import dev.duroc.sqltype.IsoTimestampParser;
import dev.duroc.sqltype.JsonSqlType;
import dev.duroc.sqltype.LocalizedValue;
import dev.duroc.sqltype.SqlType;
import dev.duroc.sqltype.SqlTypes;
import dev.duroc.sqltype.SqlValueParser;
import dev.duroc.sqltype.TemporalType;
import dev.duroc.value.SqlTimeZone;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A column's type, and the parser of its fields.
 *
 * @param precision the maximum number of characters or digits, or {@link #UNLIMITED}
 * @param inferred whether the type was inferred from the fields, in which case no field may be
 *     altered to fit it
 * @param scalar the type's entry, unless it is nested
 * @param nested the full type, if it is a row, an array or a map, or has a parser of its own
 * @param collation how its text compares, if it was declared in a dialect that has collations
 * @param members the values of an ENUM, in their order; empty for any other type
 */
public record ColumnType(
    SqlTypeName name,
    int precision,
    int scale,
    boolean inferred,
    Notation notation,
    @Nullable SqlType scalar,
    @Nullable NestedType nested,
    @Nullable Collation collation,
    ImmutableList<String> members)
    implements FieldParser {
  public static final int UNLIMITED = RelDataType.PRECISION_NOT_SPECIFIED;

  /**
   * How a column's values are written.
   *
   * @param unit the currency symbol or per cent sign that values may have, or the empty string
   * @param plusSigns whether any sampled number had a plus sign
   * @param centuryStart the earliest year that a two-digit year may mean
   * @param padded whether trailing spaces are no part of a value, as in CHAR(n)
   */
  public record Notation(
      LocalizedValue.Style style, String unit, boolean plusSigns, int centuryStart, boolean padded)
      implements Serializable {
    static final Notation PLAIN =
        new Notation(LocalizedValue.Style.AMERICAN, "", false, LocalizedValue.CENTURY_START, false);
    static final Notation PADDED =
        new Notation(LocalizedValue.Style.AMERICAN, "", false, LocalizedValue.CENTURY_START, true);
  }

  public ColumnType(SqlTypeName name, int precision, int scale, boolean inferred) {
    this(
        name,
        precision,
        scale,
        inferred,
        Notation.PLAIN,
        SqlTypes.of(name),
        null,
        null,
        ImmutableList.of());
  }

  public static ColumnType of(DeclaredType declared) {
    SqlType type = declared.type();
    if (type == BinaryType.BIT) {
      throw ExtendedTypes.bitStrings();
    }
    return new ColumnType(
        type.typeName(),
        declared.precision(),
        declared.scale(),
        false,
        Notation.PLAIN,
        type,
        null,
        null,
        ImmutableList.of());
  }

  public static ColumnType of(DataType type) {
    return type.kind().isScalar()
        ? of(new DeclaredType(type.entry(), type.precision(), type.scale()))
        : of(new NestedColumnType(type));
  }

  static ColumnType of(SqlTypeName name) {
    return new ColumnType(name, UNLIMITED, 0, false);
  }

  static ColumnType of(NestedType type) {
    return type.name() == SqlTypeName.VARCHAR && !(type instanceof NestedColumnType)
        ? of(SqlTypeName.VARCHAR)
        : new ColumnType(
            type.name(), UNLIMITED, 0, false, Notation.PLAIN, null, type, null, ImmutableList.of());
  }

  /** This type, as a column of a table whose rows Duroc wrote. */
  ColumnType inManagedTable() {
    if (nested instanceof ArrayColumnType array) {
      return of(new ArrayColumnType(array.element(), /* managed= */ true));
    }
    return scalar == BinaryType.UUID || scalar instanceof JsonSqlType
        ? new ColumnType(
            name,
            precision,
            scale,
            inferred,
            notation,
            scalar,
            new StoredTextType(scalar),
            null,
            ImmutableList.of())
        : this;
  }

  /** The type of an array of this type. */
  ColumnType array() {
    return of(new ArrayColumnType(this, /* managed= */ false));
  }

  /** The type of the elements, if the column is declared as an array. */
  public @Nullable ColumnType element() {
    return nested instanceof ArrayColumnType array ? array.element() : null;
  }

  ColumnType withNotation(Notation how) {
    return isPadded()
        ? this
        : new ColumnType(name, precision, scale, inferred, how, scalar, nested, collation, members);
  }

  /** This type of text as a CHAR. */
  public ColumnType padded() {
    return withNotation(Notation.PADDED);
  }

  /** This type with a collation, if it is text. */
  public ColumnType withCollation(@Nullable Collation declared) {
    return scalar == BasicType.TEXT
        ? new ColumnType(
            name, precision, scale, inferred, notation, scalar, nested, declared, members)
        : this;
  }

  public ColumnType withMembers(ImmutableList<String> values) {
    return new ColumnType(
        name, precision, scale, inferred, notation, scalar, nested, collation, values);
  }

  public RelDataType toType(RelDataTypeFactory types) {
    // Only a write rounds a time, so a field may have more places than its column declares.
    int places = scalar instanceof TemporalType ? UNLIMITED : precision;
    return nested != null ? nested.toType(types) : entry().create(types, places, scale);
  }

  /** This type, which must be one that SQL can declare, as a file would describe it. */
  public DataType dataType() {
    if (nested instanceof ArrayColumnType array) {
      return DataType.list(array.element().dataType());
    }
    return nested instanceof NestedColumnType other
        ? other.type()
        : DataType.of(entry(), precision, scale);
  }

  /** The entry of a type that is not nested. */
  public SqlType entry() {
    return requireNonNull(scalar);
  }

  @Override
  public @Nullable Object parse(byte[] bytes, int from, int to, FunctionContext context) {
    if (scalar == TemporalType.TIMESTAMP || scalar == TemporalType.TIMESTAMPTZ) {
      long plain = IsoTimestampParser.parse(bytes, from, to, scalar == TemporalType.TIMESTAMPTZ);
      if (plain != IsoTimestampParser.NOT_PLAIN) {
        return plain;
      }
    }
    return nested != null
        ? nested.parse(bytes, from, to, context)
        : parse(new String(bytes, from, to - from, UTF_8));
  }

  /** Parses a field of a type that SQL can declare. Returns null if it is not a valid value. */
  public @Nullable Object parse(String field) {
    if (nested instanceof ArrayColumnType array) {
      return array.parse(field);
    } else if (scalar == BasicType.TEXT) {
      String text = unpadded(field);
      return precision != UNLIMITED
          ? SqlValueParser.fit(text, precision)
          : inferred && TypeInference.isTypedValue(text) ? null : text;
    } else if (!(scalar instanceof BasicType || scalar instanceof TemporalType)) {
      return entry().parse(field, SqlTimeZone.UTC);
    }
    LocalizedValue localized = LocalizedValue.of(field);
    String plain = localized.in(notation.style());
    if (plain == null
        || !(localized.unit().isEmpty() || localized.unit().equals(notation.unit()))
        || (inferred && !matchesInferredType(field, plain))) {
      return null;
    }
    if (notation.centuryStart() != LocalizedValue.CENTURY_START
        && TypeInference.isDateOrTimestamp(TypeInference.of(plain))
        && LocalizedValue.hasShortYear(field, plain)) {
      plain = LocalizedValue.inCentury(plain, notation.centuryStart());
    }
    if (scalar instanceof TemporalType time) {
      return time.parseField(plain);
    }
    // A program that has no nullable integers writes 12 as 12.0.
    boolean integral = SqlTypeName.INT_TYPES.contains(name);
    Object value =
        entry().parse(integral ? plain.replaceFirst("\\.0+$", "") : plain, SqlTimeZone.UTC);
    return value instanceof BigDecimal ? entry().fit(value, precision, scale) : value;
  }

  /** Parses a field as Duroc writes it. */
  public @Nullable Object parseStored(String field) {
    NestedType stored = inManagedTable().nested;
    if (stored instanceof NestedColumnType other) {
      return other.parse(field);
    }
    return stored instanceof ArrayColumnType array
        ? array.parse(field)
        : stored instanceof StoredTextType text
            ? text.parse(field)
            : scalar == BasicType.TEXT ? field : entry().parse(field, SqlTimeZone.UTC);
  }

  /** Returns the value that some text has in this column. */
  public String unpadded(String text) {
    return isPadded() ? StringUtils.stripEnd(text, " ") : text;
  }

  @Override
  public boolean isPadded() {
    return notation.padded();
  }

  /** Whether a field is consistent with those from which the type was inferred. */
  private boolean matchesInferredType(String field, String normalised) {
    SqlTypeName own = TypeInference.of(normalised);
    if (IdentifierDetector.mayBePhoneNumber(field) && !notation.plusSigns()) {
      return false;
    } else if (name == SqlTypeName.DOUBLE && TypeInference.exceedsDouble(normalised)) {
      return false;
    }
    return TypeInference.widen(name, own) == name
        || (name == SqlTypeName.DECIMAL && own == SqlTypeName.DOUBLE);
  }

  /** A VARCHAR column is marked as inferred only if none of its fields has been seen. */
  @Override
  public boolean allowsDirectParsing() {
    return scalar == BasicType.TEXT
        ? !inferred
        : (nested != null || scalar instanceof BasicType || scalar instanceof TemporalType)
            && notation.style() == LocalizedValue.Style.AMERICAN;
  }

  @Override
  public boolean meansNull(String field) {
    return scalar != BasicType.TEXT && TypeInference.meansNull(field);
  }

  @Override
  public Optional<Diagnostic> ambiguity(String field, String subject) {
    LocalizedValue value = LocalizedValue.of(field);
    return notation.style() == LocalizedValue.Style.UNKNOWN && value.isAmbiguous()
        ? Optional.of(
            CatalogErrors.ambiguous(subject, value, TypeInference.isDateOrTimestamp(name)))
        : Optional.empty();
  }

  @Override
  public String typeName() {
    if (nested instanceof ArrayColumnType) {
      return nested.typeName();
    }
    String written =
        scalar == null || scalar == BasicType.TEXT ? name.getName() : scalar.names().get(0);
    if (inferred) {
      return written + " (inferred from the first rows)";
    }
    if (precision == UNLIMITED) {
      return written;
    }
    return written + "(" + precision + (name == SqlTypeName.DECIMAL ? ", " + scale : "") + ")";
  }
}
