package dev.duroc.catalog.sniffer;

import static java.util.Objects.requireNonNull;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.sqltype.LocalizedValue;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the types and the number or date styles that are consistent with the sampled fields of one
 * column.
 */
public final class TypeCandidates {
  /** After this many text fields, a column is VARCHAR and its fields are no longer analysed. */
  private static final int MAX_TEXT_FIELDS = 5;

  private static final int MAX_EXAMPLES = 100;
  private static final Pattern MICROSECONDS = Pattern.compile("\\.\\d{3}0*+[1-9]");

  private SqlTypeName american = SqlTypeName.NULL;
  private SqlTypeName european = SqlTypeName.NULL;
  private final Set<LocalizedValue.Style> provenStyles = EnumSet.noneOf(LocalizedValue.Style.class);
  private final Set<String> units = new LinkedHashSet<>();
  private final IdentifierDetector identifiers = new IdentifierDetector();
  private ColumnSum sum = new ColumnSum();
  private long typedValueCount;
  private int textFieldCount;
  private boolean ambiguousComma;
  private boolean hasNullMarkers;
  private boolean exceedsDouble;
  private boolean nonFinite;

  /** Whether a JSON string looked like a number or a boolean. */
  private boolean quotedValues;

  /** The field that first made the column VARCHAR, and its location, for a message. */
  private @Nullable String firstMismatch;

  private @Nullable String shortYear;
  private @Nullable String firstValue;

  private final List<String> examples = new ArrayList<>();

  void add(String field, String file, long line) {
    String cell = field.strip();
    if (examples.size() < MAX_EXAMPLES && !cell.isEmpty()) {
      examples.add(field);
    }
    if (!cell.isEmpty()) {
      sum.count();
    }
    if (textFieldCount > MAX_TEXT_FIELDS || cell.isEmpty()) {
      return;
    } else if (TypeInference.isNullMarker(cell)) {
      hasNullMarkers = true;
      return;
    }
    LocalizedValue value = LocalizedValue.of(cell);
    boolean agree = Objects.equals(value.american(), value.european());
    SqlTypeName asAmerican = TypeInference.of(value.american());
    SqlTypeName asEuropean = agree ? asAmerican : TypeInference.of(value.european());
    american = TypeInference.widen(american, asAmerican);
    european = TypeInference.widen(european, asEuropean);
    if (!value.unit().isEmpty()) {
      units.add(value.unit());
    }
    if (firstMismatch == null && isText()) {
      firstMismatch = describe(cell, file, line);
    }
    if (asAmerican == SqlTypeName.VARCHAR && asEuropean == SqlTypeName.VARCHAR) {
      // A column that contains 007 holds identifiers, so no warning is needed.
      textFieldCount += cell.matches("[+0]\\d+") ? MAX_TEXT_FIELDS + 1 : 1;
      return;
    }
    typedValueCount++;
    if (examples.size() == MAX_EXAMPLES
        && (!field.equals(value.american()) || hasMicroseconds(cell))) {
      examples.add(field);
    }
    if (value.american() == null || value.european() == null) {
      provenStyles.add(
          value.american() == null ? LocalizedValue.Style.EUROPEAN : LocalizedValue.Style.AMERICAN);
    }
    SqlTypeName type = TypeInference.isTypedValue(asAmerican) ? asAmerican : asEuropean;
    String normalised =
        requireNonNull(
            TypeInference.isTypedValue(asAmerican) ? value.american() : value.european());
    firstValue = firstValue == null ? describe(cell, file, line) : firstValue;
    identifiers.add(cell, normalised, type);
    if (TypeInference.isDateOrTimestamp(type)) {
      shortYear =
          shortYear == null && LocalizedValue.hasShortYear(cell, normalised) ? cell : shortYear;
    } else if (SqlTypeName.NUMERIC_TYPES.contains(type)) {
      ambiguousComma |= value.isAmbiguous() && cell.contains(",");
      exceedsDouble |= TypeInference.exceedsDouble(normalised);
      nonFinite |= Character.isLetter(normalised.charAt(normalised.length() - 1));
      sum.add(value);
    }
  }

  private static boolean hasMicroseconds(String cell) {
    return cell.indexOf(':') >= 0 && MICROSECONDS.matcher(cell).find();
  }

  /** Adds a JSON string, which may be a date or a time, but not a number or a boolean. */
  void addString(String field, String file, long line) {
    if (textFieldCount <= MAX_TEXT_FIELDS && !quotedValues) {
      SqlTypeName type = TypeInference.ofField(field);
      quotedValues = type == SqlTypeName.BOOLEAN || SqlTypeName.NUMERIC_TYPES.contains(type);
    }
    add(field, file, line);
  }

  void startFile() {
    sum = new ColumnSum();
  }

  /** The sum of the column's fields in the current file. */
  ColumnSum sum() {
    return sum;
  }

  /** The narrowest type that holds every field, or NULL if there are no fields. */
  public SqlTypeName type() {
    return type(LocalizedValue.Style.UNKNOWN);
  }

  public SqlTypeName type(LocalizedValue.Style style) {
    if (isText() || quotedValues || identifiers.areIdentifiers()) {
      return SqlTypeName.VARCHAR;
    }
    SqlTypeName type = typeOfValues(style);
    if (type == SqlTypeName.DOUBLE && exceedsDouble) {
      return nonFinite ? SqlTypeName.VARCHAR : SqlTypeName.DECIMAL;
    }
    return type;
  }

  private SqlTypeName typeOfValues(LocalizedValue.Style style) {
    if (american == SqlTypeName.VARCHAR || european == SqlTypeName.VARCHAR) {
      return american == SqlTypeName.VARCHAR ? european : american;
    }
    return switch (style) {
      case AMERICAN -> american;
      case EUROPEAN -> european;
      case UNKNOWN -> TypeInference.widen(american, european);
    };
  }

  /** The first currency symbol or per cent sign seen, or the empty string. */
  public String unit() {
    return units.stream().findFirst().orElse("");
  }

  /** Whether the column has a field such as {@code 1,234}. */
  public boolean hasAmbiguousComma() {
    return ambiguousComma;
  }

  public boolean hasPlusSigns() {
    return identifiers.hasPlusSigns();
  }

  /** Whether all the column's fields are empty. */
  public boolean isBlank() {
    return type() == SqlTypeName.NULL && !hasNullMarkers;
  }

  /** Returns the warning, if any, for queries that read the column with its inferred type. */
  public Optional<Diagnostic> warning(String column) {
    if (firstMismatch != null
        && !quotedValues
        && textFieldCount <= MAX_TEXT_FIELDS
        && typedValueCount >= 3L * textFieldCount
        && typedValueCount > 1) {
      return Optional.of(SnifferErrors.mostlyValues(column, firstMismatch));
    }
    return identifiers.areAmbiguous() && !isText() && !quotedValues
        ? Optional.of(
            SnifferErrors.identifiersOrValues(
                column, requireNonNull(firstValue), typeOfValues(LocalizedValue.Style.UNKNOWN)))
        : Optional.empty();
  }

  /**
   * Returns the warning about two-digit years, if any, for queries that read the column as dates.
   */
  public Optional<Diagnostic> centuryWarning(String column, ReadOptions options) {
    return shortYear == null || options.has(ReadOption.CENTURY_START)
        ? Optional.empty()
        : Optional.of(SnifferErrors.shortYear(column, shortYear, options.syntax()));
  }

  /**
   * The column's first fields, and the first later value that is not in standard notation or has
   * microseconds.
   */
  List<String> examples() {
    return List.copyOf(examples);
  }

  /** The style that some fields prove the column to have, unless other fields contradict them. */
  Optional<LocalizedValue.Style> style() {
    return provenStyles.size() == 1 ? provenStyles.stream().findFirst() : Optional.empty();
  }

  private boolean isText() {
    return units.size() > 1 || (american == SqlTypeName.VARCHAR && european == SqlTypeName.VARCHAR);
  }

  private static String describe(String cell, String file, long line) {
    return "`%s` at %s:%d".formatted(StringUtils.abbreviate(cell, 40), file, line);
  }
}
