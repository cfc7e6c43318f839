package dev.duroc.translate.pig.expression;

import static dev.duroc.translate.pig.expression.PigCalls.arithmetic;
import static dev.duroc.translate.pig.expression.PigCalls.choose;
import static dev.duroc.translate.pig.expression.PigCalls.compare;
import static dev.duroc.translate.pig.expression.PigCalls.divided;
import static dev.duroc.translate.pig.expression.PigCalls.matches;
import static dev.duroc.translate.pig.expression.PigCalls.minus;
import static dev.duroc.translate.pig.expression.PigCalls.remainder;
import static dev.duroc.translate.pig.expression.PigCalls.sprintf;
import static dev.duroc.translate.pig.expression.PigCalls.strictIn;
import static dev.duroc.translate.pig.expression.PigCalls.substring;
import static dev.duroc.translate.pig.expression.PigCalls.text;
import static dev.duroc.translate.pig.expression.PigCalls.times;
import static dev.duroc.translate.pig.expression.PigCalls.unlessNull;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import com.google.common.math.LongMath;
import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.sql.function.date.DateTemplate;
import dev.duroc.sql.function.date.DateTemplateParser;
import dev.duroc.sql.function.date.FormattingFunctions;
import dev.duroc.sql.function.text.NumberTemplate;
import dev.duroc.value.Timestamps;
import java.time.DayOfWeek;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.time.temporal.WeekFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Translates formatting and parsing by a date template to Joda's patterns, which Pig takes. */
final class DateTemplateTranslator {
  private static final ImmutableMap<TemporalField, String> LETTERS =
      ImmutableMap.<TemporalField, String>builder()
          .put(ChronoField.YEAR, "y")
          .put(IsoFields.WEEK_BASED_YEAR, "x")
          .put(IsoFields.WEEK_OF_WEEK_BASED_YEAR, "w")
          .put(ChronoField.MONTH_OF_YEAR, "M")
          .put(ChronoField.DAY_OF_YEAR, "D")
          .put(ChronoField.DAY_OF_MONTH, "d")
          .put(ChronoField.DAY_OF_WEEK, "e")
          .put(ChronoField.HOUR_OF_DAY, "H")
          .put(ChronoField.CLOCK_HOUR_OF_AMPM, "h")
          .put(ChronoField.MINUTE_OF_HOUR, "m")
          .put(ChronoField.SECOND_OF_MINUTE, "s")
          .buildOrThrow();

  /** The patterns that print a list of names, by the first name. */
  private static final ImmutableMap<String, String> NAMES =
      ImmutableMap.of("January", "MMMM", "Jan", "MMM", "Monday", "EEEE", "Mon", "EEE", "AM", "a");

  private static final int FIRST_SHORT_YEAR = 1970;

  /**
   * A Joda pattern.
   *
   * @param letterCase UPPER or LOWER, empty to leave its text as it is, or null if it has no
   *     letters
   */
  private record Run(String pattern, @Nullable String letterCase) {
    boolean joins(Run next) {
      char last = pattern.charAt(pattern.length() - 1);
      boolean fuses = last == next.pattern.charAt(0) && (Character.isLetter(last) || last == '\'');
      return !fuses
          && (letterCase == null || next.letterCase == null || letterCase.equals(next.letterCase));
    }

    Run and(Run next) {
      return new Run(pattern + next.pattern, letterCase == null ? next.letterCase : letterCase);
    }

    PigExpression of(PigExpression instant) {
      PigExpression text = DateFunctionTranslator.format(instant, pattern);
      return Strings.isNullOrEmpty(letterCase)
          ? text
          : PigExpression.call(letterCase, PigType.CHARARRAY, text);
    }
  }

  private DateTemplateTranslator() {}

  static Optional<PigExpression> translate(RexCall call, RexTranslator expressions) {
    String name = call.getOperator().getName();
    return Optional.ofNullable(
        switch (name) {
          case "TO_CHAR" ->
              SqlTypeUtil.isDatetime(call.getOperands().get(0).getType())
                  ? format(
                      expressions.operand(call, 0),
                      DateTemplateParser.POSTGRESQL.get(template(call)))
                  : null;
          case "DATE_FORMAT" -> formatAsMysqlOrHive(expressions.operand(call, 0), template(call));
          case "FROM_UNIXTIME" ->
              formatAsMysqlOrHive(
                  ofEpoch(call, expressions),
                  call.operandCount() == 1 ? "yyyy-MM-dd HH:mm:ss" : template(call));
          case "UNIX_TIMESTAMP" -> toEpoch(call, expressions);
          case "TO_DATE", "TO_TIMESTAMP", "STR_TO_DATE" ->
              call.operandCount() == 1 ? ofEpoch(call, expressions) : parse(call, expressions);
          default -> null;
        });
  }

  private static String template(RexCall call) {
    return RexTranslator.constant(call, 1, String.class);
  }

  private static PigExpression formatAsMysqlOrHive(PigExpression instant, String template) {
    return template.contains("%")
        ? format(instant, DateTemplateParser.MYSQL.get(template))
        : DateFunctionTranslator.format(instant, hivePattern(template));
  }

  /** Hive uses Java's patterns, whose common letters mean the same in Joda. */
  private static String hivePattern(String template) {
    if (!template.matches("(?:[yMdHhKkmsEaD]|SSS(?!S)|'[^']*'|[^A-Za-z'])+")) {
      throw RexTranslator.unsupported("the template `" + template + "`").toException();
    }
    return template;
  }

  private static PigExpression format(PigExpression instant, DateTemplate template) {
    List<PigExpression> pieces = new ArrayList<>();
    Run pending = null;
    for (DateTemplate.Part part : template.parts()) {
      if (part instanceof DateTemplate.Literal literal && literal.text().isEmpty()) {
        continue;
      }
      Run run = run(part);
      boolean padded = part instanceof DateTemplate.Name name && name.width() > 0;
      if (pending != null && (run == null || padded || !pending.joins(run))) {
        pieces.add(piece(pending, instant));
        pending = null;
      }
      if (run == null || padded) {
        pieces.add(computed(part, instant));
      } else {
        pending = pending == null ? run : pending.and(run);
      }
    }
    if (pending != null) {
      pieces.add(piece(pending, instant));
    }
    if (pieces.stream().allMatch(piece -> piece.constant() != null)) {
      throw RexTranslator.unsupported("a date template with no part of a date").toException();
    }
    return strictIn(StringFunctionTranslator.concat(pieces), instant);
  }

  private static PigExpression piece(Run run, PigExpression instant) {
    return run.pattern().matches("[^A-Za-z']*") ? text(run.pattern()) : run.of(instant);
  }

  /** The pattern that prints a part, without any padding of a name; null if there is none. */
  private static @Nullable Run run(DateTemplate.Part part) {
    if (part instanceof DateTemplate.Literal literal) {
      String text = literal.text();
      return text.matches("[^\\p{L}']*")
          ? new Run(text, null)
          : new Run(text.equals("'") ? "''" : "'" + text.replace("'", "''") + "'", "");
    } else if (part instanceof DateTemplate.Fraction fraction) {
      return new Run("S".repeat(fraction.places()), null);
    } else if (part instanceof DateTemplate.Digits digits && LETTERS.containsKey(digits.field())) {
      boolean known =
          !isYear(digits) || digits.width() == 4 || (digits.width() == 2 && digits.padded());
      return known
          ? new Run(
              requireNonNull(LETTERS.get(digits.field()))
                  .repeat(digits.padded() ? digits.width() : 1),
              null)
          : null;
    } else if (part instanceof DateTemplate.Name name) {
      String first = name.names().get(0);
      for (Map.Entry<String, String> usual : NAMES.entrySet()) {
        if (usual.getKey().equalsIgnoreCase(first)) {
          return new Run(
              usual.getValue(),
              first.equals(usual.getKey())
                  ? ""
                  : Character.isUpperCase(first.charAt(0)) ? "UPPER" : "LOWER");
        }
      }
    }
    return null;
  }

  private static boolean isYear(DateTemplate.Digits digits) {
    return digits.field() == ChronoField.YEAR || digits.field() == IsoFields.WEEK_BASED_YEAR;
  }

  /** A part that no pattern prints by itself. */
  private static PigExpression computed(DateTemplate.Part part, PigExpression instant) {
    if (part instanceof DateTemplate.Digits digits) {
      PigExpression value = field(digits.field(), instant);
      value = isYear(digits) ? remainder(value, LongMath.pow(10, digits.width())) : value;
      return digits.padded() && digits.width() > 1
          ? sprintf("%0" + digits.width() + "d", value)
          : value.cast(PigType.CHARARRAY);
    } else if (part instanceof DateTemplate.Name name) {
      Run run = run(name);
      PigExpression text = run == null ? lookedUp(name, instant) : run.of(instant);
      return name.width() > 0 ? sprintf("%-" + name.width() + "s", text) : text;
    } else if (part instanceof DateTemplate.Suffix suffix) {
      Run run = run(suffix.number());
      PigExpression number = run == null ? computed(suffix.number(), instant) : run.of(instant);
      PigExpression text = text(NumberTemplate.ordinalSuffix("0", suffix.upper()));
      for (String digit : List.of("3", "2", "1")) {
        text =
            choose(
                matches(number, "(.*[^1])?" + digit),
                text(NumberTemplate.ordinalSuffix(digit, suffix.upper())),
                text);
      }
      return text;
    }
    throw unsupportedPart(part);
  }

  private static PigExpression lookedUp(DateTemplate.Name name, PigExpression instant) {
    if (name.field() == ChronoField.ERA) {
      return unlessNull(text(Util.last(name.names())), instant);
    }
    int width = name.names().stream().mapToInt(String::length).max().orElseThrow();
    PigExpression start =
        times(
            NumericCoercion.plus(field(name.field(), instant), -name.field().range().getMinimum()),
            width);
    String all =
        name.names().stream().map(each -> Strings.padEnd(each, width, ' ')).collect(joining());
    PigExpression found = substring(text(all), start, NumericCoercion.plus(start, width));
    return unlessNull(
        all.contains(" ") ? PigExpression.call("RTRIM", PigType.CHARARRAY, found) : found, instant);
  }

  /** The value of a field, as an int. */
  static PigExpression field(TemporalField field, PigExpression instant) {
    if (LETTERS.containsKey(field)) {
      return DateFunctionTranslator.format(instant, requireNonNull(LETTERS.get(field)))
          .cast(PigType.INT);
    } else if (field.equals(IsoFields.QUARTER_OF_YEAR)) {
      return divided(
          NumericCoercion.plus(PigExpression.call("GetMonth", PigType.INT, instant), 2), 3);
    } else if (field.equals(ChronoField.AMPM_OF_DAY)) {
      return divided(PigExpression.call("GetHour", PigType.INT, instant), 12);
    } else if (field.equals(ChronoField.ALIGNED_WEEK_OF_MONTH)) {
      return divided(
          NumericCoercion.plus(PigExpression.call("GetDay", PigType.INT, instant), 6), 7);
    }
    PigExpression dayOfYear = field(ChronoField.DAY_OF_YEAR, instant);
    PigExpression sinceSunday = remainder(field(ChronoField.DAY_OF_WEEK, instant), 7);
    if (field.equals(ChronoField.ALIGNED_WEEK_OF_YEAR)) {
      return divided(NumericCoercion.plus(dayOfYear, 6), 7);
    } else if (field.equals(WeekFields.SUNDAY_START.dayOfWeek())) {
      return NumericCoercion.plus(sinceSunday, 1);
    } else if (field.equals(WeekFields.of(DayOfWeek.SUNDAY, 7).weekOfYear())) {
      return divided(NumericCoercion.plus(minus(dayOfYear, sinceSunday), 6), 7);
    } else if (field.equals(WeekFields.ISO.weekOfYear())) {
      return divided(
          NumericCoercion.plus(minus(dayOfYear, field(ChronoField.DAY_OF_WEEK, instant)), 10), 7);
    }
    throw RexTranslator.unsupported("the field " + field + " of a date").toException();
  }

  private static PigExpression parse(RexCall call, RexTranslator expressions) {
    String name = call.getOperator().getName();
    boolean mysql = name.equals("STR_TO_DATE");
    if (ConstantFolder.valueOf(call.getOperands().get(0)) instanceof String text) {
      Long parsed =
          mysql
              ? FormattingFunctions.parse(text, template(call))
              : Long.valueOf(FormattingFunctions.toLocalTimestamp(text, template(call)));
      return parsed == null
          ? PigExpression.nullOf(PigType.DATETIME)
          : LiteralTranslator.datetime(
              name.equals("TO_DATE") ? Timestamps.ofDate(Timestamps.toDate(parsed)) : parsed);
    }
    List<DateTemplate.Part> parts =
        (mysql ? DateTemplateParser.MYSQL : DateTemplateParser.POSTGRESQL)
            .get(template(call))
            .parts();
    StringBuilder pattern = new StringBuilder();
    for (DateTemplate.Part part : parts) {
      Run run = run(part);
      if (run == null || run.pattern().startsWith("E")) {
        throw unsupportedPart(part);
      }
      pattern.append(run.pattern());
    }
    String letters = pattern.toString().replaceAll("'[^']*'", "");
    if (!letters.contains("y")) {
      throw RexTranslator.unsupported("parsing a date without a year").toException();
    }
    PigExpression date =
        toDate(expressions.operand(call, 0), pattern.toString(), expressions.annotations());
    if (letters.matches("[^y]*yy[^y]*")) {
      expressions
          .annotations()
          .note("SQL puts a year of two digits between 1970 and 2069, and Pig up to 80 years ago.");
      PigExpression early =
          compare(
              PigExpression.call("GetYear", PigType.INT, date),
              Expression.Op.LESS,
              FIRST_SHORT_YEAR);
      date =
          strictIn(
              choose(early, DateFunctionTranslator.added(date, text("P100Y"), expressions), date),
              date);
    }
    return name.equals("TO_DATE") && letters.matches(".*[HhmsS].*")
        ? DateFunctionTranslator.startOfDay(date)
        : date;
  }

  private static PigExpression toDate(
      PigExpression text, String pattern, ScriptAnnotations annotations) {
    annotations.note("Pig stops at a text that does not fit the pattern exactly.");
    return PigExpression.call("ToDate", PigType.DATETIME, text, text(pattern));
  }

  private static PigExpression ofEpoch(RexCall call, RexTranslator expressions) {
    expressions.annotations().requireUtc();
    PigExpression seconds = expressions.operand(call, 0);
    PigExpression millis =
        NumericCoercion.isInteger(seconds)
            ? arithmetic(seconds, Expression.Op.MULTIPLY, PigExpression.literal(1000L))
            : PigExpression.call(
                "ROUND",
                PigType.LONG,
                times(NumericCoercion.coerce(PigType.DOUBLE, seconds), 1000));
    return PigExpression.call("ToDate", PigType.DATETIME, millis);
  }

  private static PigExpression toEpoch(RexCall call, RexTranslator expressions) {
    expressions.annotations().requireUtc();
    PigExpression instant =
        call.operandCount() == 0
            ? PigExpression.call("CurrentTime", PigType.DATETIME)
            : expressions.operand(call, 0);
    if (call.operandCount() == 2) {
      instant = toDate(instant, hivePattern(template(call)), expressions.annotations());
    } else if (instant.type().equals(PigType.CHARARRAY)) {
      instant = PigExpression.call("ToDate", PigType.DATETIME, instant);
    }
    return PigExpression.call("ToUnixTime", PigType.LONG, instant);
  }

  private static DurocException unsupportedPart(DateTemplate.Part part) {
    return RexTranslator.unsupported(
            (part instanceof DateTemplate.OutputOnly code
                    ? "`" + code.code() + "` in"
                    : "a code of")
                + " this date template")
        .toException();
  }
}
