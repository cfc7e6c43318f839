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
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What the fields of one column say about its type, and about the style that it is written in. */
public final class TypeCandidates {
  /** Past this many words, a column is text and nothing more is asked. */
  private static final int FEW_WORDS = 5;

  private static final int EXAMPLES = 100;

  private SqlTypeName american = SqlTypeName.NULL;
  private SqlTypeName european = SqlTypeName.NULL;
  private final Set<LocalizedValue.Style> certain = EnumSet.noneOf(LocalizedValue.Style.class);
  private final Set<String> units = new LinkedHashSet<>();
  private final IdentifierDetector codes = new IdentifierDetector();
  private ColumnSum sum = new ColumnSum();
  private long values;
  private int words;
  private boolean ambiguousComma;
  private boolean standIns;
  private boolean exceedsDouble;
  private boolean nonFinite;

  /** Whether a string of JSON looked like a number or a truth value. */
  private boolean quotedValues;

  /** The field that first made it text, and its place, for a message. */
  private @Nullable String spoiler;

  private @Nullable String shortYear;
  private @Nullable String firstValue;

  private final List<String> examples = new ArrayList<>();

  void add(String field, String file, long line) {
    String cell = field.strip();
    if (examples.size() < EXAMPLES && !cell.isEmpty()) {
      examples.add(field);
    }
    if (!cell.isEmpty()) {
      sum.count();
    }
    if (words > FEW_WORDS || cell.isEmpty()) {
      return;
    } else if (TypeInference.isStandIn(cell)) {
      standIns = true;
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
    if (spoiler == null && isText()) {
      spoiler = describe(cell, file, line);
    }
    if (asAmerican == SqlTypeName.VARCHAR && asEuropean == SqlTypeName.VARCHAR) {
      // A column with 007 in it holds codes, which nobody needs to be told.
      words += cell.matches("[+0]\\d+") ? FEW_WORDS + 1 : 1;
      return;
    }
    values++;
    if (examples.size() == EXAMPLES && !field.equals(value.american())) {
      examples.add(field);
    }
    if (value.american() == null || value.european() == null) {
      certain.add(
          value.american() == null ? LocalizedValue.Style.EUROPEAN : LocalizedValue.Style.AMERICAN);
    }
    SqlTypeName type = TypeInference.isValue(asAmerican) ? asAmerican : asEuropean;
    String reading =
        requireNonNull(TypeInference.isValue(asAmerican) ? value.american() : value.european());
    firstValue = firstValue == null ? describe(cell, file, line) : firstValue;
    codes.add(cell, reading, type);
    if (TypeInference.isInstant(type)) {
      shortYear =
          shortYear == null && LocalizedValue.hasShortYear(cell, reading) ? cell : shortYear;
    } else if (SqlTypeName.NUMERIC_TYPES.contains(type)) {
      ambiguousComma |= value.isAmbiguous() && cell.contains(",");
      exceedsDouble |= TypeInference.exceedsDouble(reading);
      nonFinite |= Character.isLetter(reading.charAt(reading.length() - 1));
      sum.add(value);
    }
  }

  /** Adds a string of JSON, which may be a date or a time, but no number or truth value. */
  void addString(String field, String file, long line) {
    if (words <= FEW_WORDS && !quotedValues) {
      SqlTypeName type = TypeInference.ofField(field);
      quotedValues = type == SqlTypeName.BOOLEAN || SqlTypeName.NUMERIC_TYPES.contains(type);
    }
    add(field, file, line);
  }

  void startFile() {
    sum = new ColumnSum();
  }

  /** The sum of its fields in the latest file. */
  ColumnSum sum() {
    return sum;
  }

  /** The narrowest type that holds every field, which is NULL if there are none. */
  public SqlTypeName type() {
    return type(LocalizedValue.Style.UNKNOWN);
  }

  public SqlTypeName type(LocalizedValue.Style style) {
    if (isText() || quotedValues || codes.areCodes()) {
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

  /** The first sign of a currency or of per cent, or nothing. */
  public String unit() {
    return units.stream().findFirst().orElse("");
  }

  /** Whether it has a field such as {@code 1,234}. */
  public boolean hasAmbiguousComma() {
    return ambiguousComma;
  }

  public boolean hasPlusSigns() {
    return codes.hasPlusSigns();
  }

  /** Whether it has no fields but empty ones. */
  public boolean isBlank() {
    return type() == SqlTypeName.NULL && !standIns;
  }

  /** What those who read the column should know, if its type was inferred. */
  public Optional<Diagnostic> warning(String column) {
    if (spoiler != null
        && !quotedValues
        && words <= FEW_WORDS
        && values >= 3L * words
        && values > 1) {
      return Optional.of(SnifferErrors.mostlyValues(column, spoiler));
    }
    return codes.areInDoubt() && !isText() && !quotedValues
        ? Optional.of(
            SnifferErrors.codesOrValues(
                column, requireNonNull(firstValue), typeOfValues(LocalizedValue.Style.UNKNOWN)))
        : Optional.empty();
  }

  /** What those who read the column as dates should know. */
  public Optional<Diagnostic> centuryWarning(String column, ReadOptions options) {
    return shortYear == null || options.has(ReadOption.CENTURY_START)
        ? Optional.empty()
        : Optional.of(SnifferErrors.shortYear(column, shortYear, options.syntax()));
  }

  /** Its first fields, and the first later value that is not plainly spelled. */
  List<String> examples() {
    return List.copyOf(examples);
  }

  /** The style that some fields are certain to have, unless others contradict them. */
  Optional<LocalizedValue.Style> style() {
    return certain.size() == 1 ? certain.stream().findFirst() : Optional.empty();
  }

  private boolean isText() {
    return units.size() > 1 || (american == SqlTypeName.VARCHAR && european == SqlTypeName.VARCHAR);
  }

  private static String describe(String cell, String file, long line) {
    return "`%s` at %s:%d".formatted(StringUtils.abbreviate(cell, 40), file, line);
  }
}
