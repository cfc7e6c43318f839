package dev.duroc.catalog.survey;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.sqltext.Readings;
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

/** What the fields of one column say about its type, and about the style that it is written in. */
public final class Evidence {
  /** Past this many words, a column is text and nothing more is asked. */
  private static final int FEW_WORDS = 5;

  private static final int EXAMPLES = 100;

  /** {@code 555 123 456} and {@code 192.168.100.200} are more likely codes than numbers. */
  private static final Pattern CODE =
      Pattern.compile("\\d{1,3}( \\d{3}){2,}|\\d{1,3}(\\.\\d{3}){3}");

  private static final Pattern SHORT_YEAR = Pattern.compile("\\d\\d?/\\d\\d?/\\d\\d\\b.*");

  private SqlTypeName american = SqlTypeName.NULL;
  private SqlTypeName european = SqlTypeName.NULL;
  private final Set<Readings.Style> certain = EnumSet.noneOf(Readings.Style.class);
  private final Set<String> units = new LinkedHashSet<>();
  private double americanSum;
  private double europeanSum;
  private long values;
  private long codes;
  private int words;
  private boolean ambiguousComma;
  private boolean standIns;

  /** The field that first made it text, and its place, for a message. */
  private @Nullable String spoiler;

  private @Nullable String shortYear;

  private final List<String> examples = new ArrayList<>();

  void add(String field, String file, long line) {
    String cell = field.strip();
    if (examples.size() < EXAMPLES && !cell.isEmpty()) {
      examples.add(field);
    }
    if (words > FEW_WORDS || cell.isEmpty()) {
      return;
    } else if (TypeInference.isStandIn(cell)) {
      standIns = true;
      return;
    }
    Readings readings = Readings.of(cell);
    boolean agree = Objects.equals(readings.american(), readings.european());
    SqlTypeName asAmerican = TypeInference.of(readings.american());
    SqlTypeName asEuropean = agree ? asAmerican : TypeInference.of(readings.european());
    american = TypeInference.widen(american, asAmerican);
    european = TypeInference.widen(european, asEuropean);
    if (!readings.unit().isEmpty()) {
      units.add(readings.unit());
    }
    if (spoiler == null && isText()) {
      spoiler = "`%s` at %s:%d".formatted(StringUtils.abbreviate(cell, 40), file, line);
    }
    if (asAmerican == SqlTypeName.VARCHAR && asEuropean == SqlTypeName.VARCHAR) {
      // A column with 007 in it holds codes, which nobody needs to be told.
      words += cell.matches("[+0]\\d+") ? FEW_WORDS + 1 : 1;
      return;
    }
    values++;
    if (examples.size() == EXAMPLES && !field.equals(readings.american())) {
      examples.add(field);
    }
    if (readings.american() == null || readings.european() == null) {
      certain.add(readings.american() == null ? Readings.Style.EUROPEAN : Readings.Style.AMERICAN);
    }
    if (TypeInference.isInstant(asAmerican) || TypeInference.isInstant(asEuropean)) {
      shortYear = shortYear == null && SHORT_YEAR.matcher(cell).matches() ? cell : shortYear;
    } else {
      codes += !cell.equals(readings.american()) && CODE.matcher(cell).matches() ? 1 : 0;
      ambiguousComma |= readings.isAmbiguous() && cell.contains(",");
      double number = number(readings.american());
      americanSum += number;
      europeanSum += agree ? number : number(readings.european());
    }
  }

  /** The narrowest type that holds every field, which is NULL if there are none. */
  public SqlTypeName type() {
    return type(Readings.Style.UNKNOWN);
  }

  public SqlTypeName type(Readings.Style style) {
    if (isText() || (codes > 0 && codes == values)) {
      return SqlTypeName.VARCHAR;
    } else if (american == SqlTypeName.VARCHAR || european == SqlTypeName.VARCHAR) {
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

  /** Whether it has no fields but empty ones. */
  public boolean isBlank() {
    return type() == SqlTypeName.NULL && !standIns;
  }

  /** What those who read the column should know, if its type was inferred. */
  public Optional<Diagnostic> warning(String column) {
    if (spoiler != null && words <= FEW_WORDS && values >= 3L * words && values > 1) {
      return Optional.of(SurveyErrors.mostlyValues(column, spoiler));
    }
    return shortYear == null || isText()
        ? Optional.empty()
        : Optional.of(SurveyErrors.shortYear(column, shortYear));
  }

  /** Its first fields, and the first later value that is not plainly spelled. */
  List<String> examples() {
    return List.copyOf(examples);
  }

  /** The style that some fields are certain to have, unless others contradict them. */
  Optional<Readings.Style> style() {
    return certain.size() == 1 ? certain.stream().findFirst() : Optional.empty();
  }

  boolean addsUpTo(String cell) {
    Readings total = Readings.of(cell);
    return isNear(americanSum, number(total.american()))
        || isNear(europeanSum, number(total.european()));
  }

  private boolean isText() {
    return units.size() > 1 || (american == SqlTypeName.VARCHAR && european == SqlTypeName.VARCHAR);
  }

  /** A spreadsheet adds up values that it shows rounded. */
  private static boolean isNear(double sum, double total) {
    return total != 0 && Math.abs(sum - total) <= Math.abs(total) / 1000;
  }

  private static double number(@Nullable String reading) {
    try {
      return reading == null || !Character.isDigit(reading.charAt(reading.length() - 1))
          ? 0
          : Double.parseDouble(reading);
    } catch (NumberFormatException notANumber) {
      return 0;
    }
  }
}
