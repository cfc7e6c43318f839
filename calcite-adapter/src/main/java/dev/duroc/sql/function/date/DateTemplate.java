package dev.duroc.sql.function.date;

import static java.time.temporal.ChronoField.AMPM_OF_DAY;
import static java.time.temporal.ChronoField.CLOCK_HOUR_OF_AMPM;
import static java.time.temporal.ChronoField.DAY_OF_WEEK;
import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.MICRO_OF_SECOND;
import static java.time.temporal.ChronoField.MILLI_OF_SECOND;
import static java.time.temporal.ChronoField.YEAR;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.math.LongMath;
import dev.duroc.sql.function.text.NumberTemplate;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * A compiled template that formats and parses dates and times. Created by {@link
 * DateTemplateParser}.
 */
record DateTemplate(List<Part> parts) {
  /** One element of a template. */
  sealed interface Part {
    String write(ToLongFunction<TemporalField> time);

    /** Consumes this element from the input, or throws {@link DateTimeException}. */
    void read(Input input, boolean beforeDigits);
  }

  /** Literal text. As in PostgreSQL, any separator character in the input matches any other. */
  record Literal(String text) implements Part {
    @Override
    public String write(ToLongFunction<TemporalField> time) {
      return text;
    }

    @Override
    public void read(Input input, boolean beforeDigits) {
      text.chars()
          .forEach(
              c -> input.take(Character.isLetterOrDigit(c) ? CharMatcher.any() : SEPARATOR, 1));
    }
  }

  /** A numeric field. A year with a width of less than four loses its leading digits. */
  record Digits(TemporalField field, int width, boolean padded) implements Part {
    @Override
    public String write(ToLongFunction<TemporalField> time) {
      long value = time.applyAsLong(field);
      value = isShortYear() ? value % LongMath.pow(10, width) : value;
      String digits = Strings.padStart(Long.toString(Math.abs(value)), padded ? width : 0, '0');
      return (value < 0 ? "-" : "") + digits;
    }

    @Override
    public void read(Input input, boolean beforeDigits) {
      input.take(CharMatcher.whitespace(), Integer.MAX_VALUE);
      String digits = input.take(DIGIT, beforeDigits && padded ? width : MAX_DIGITS);
      if (digits.isEmpty()) {
        throw new DateTimeException("expected a number");
      }
      boolean fraction = field == MILLI_OF_SECOND || field == MICRO_OF_SECOND;
      long value = Long.parseLong(fraction ? Strings.padEnd(digits, width, '0') : digits);
      if (isShortYear() && value < 100) {
        value += value < 70 ? 2000 : 1900;
      }
      input.fields.put(field, value);
    }

    private boolean isShortYear() {
      return width < 4 && (field == YEAR || field == IsoFields.WEEK_BASED_YEAR);
    }
  }

  /** The ordinal suffix of a number, such as {@code st} or {@code th}. */
  record Suffix(Digits number, boolean upper) implements Part {
    @Override
    public String write(ToLongFunction<TemporalField> time) {
      return NumberTemplate.ordinalSuffix(number.write(time), upper);
    }

    @Override
    public void read(Input input, boolean beforeDigits) {
      input.take(CharMatcher.any(), 2);
    }
  }

  /**
   * A field that is written as a name, with one name per value, starting at the field's minimum.
   */
  record Name(TemporalField field, List<String> names, int width) implements Part {
    @Override
    public String write(ToLongFunction<TemporalField> time) {
      long index = time.applyAsLong(field) - field.range().getMinimum();
      return Strings.padEnd(index < 0 ? "" : names.get((int) index), width, ' ');
    }

    @Override
    public void read(Input input, boolean beforeDigits) {
      input.take(CharMatcher.whitespace(), Integer.MAX_VALUE);
      for (int i = 0; i < names.size(); i++) {
        String name = names.get(i);
        if (input.text.regionMatches(true, input.position, name, 0, name.length())) {
          input.position += name.length();
          input.fields.put(field, field.range().getMinimum() + i);
          return;
        }
      }
      throw new DateTimeException("expected a word such as `" + names.get(0) + "`");
    }
  }

  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
  private static final CharMatcher SEPARATOR =
      CharMatcher.forPredicate(c -> !Character.isLetterOrDigit(c));
  private static final int MAX_DIGITS = 9;

  /** The string being parsed, and the fields found so far. */
  static final class Input {
    private final String text;
    private final Map<TemporalField, Long> fields = new HashMap<>();
    private int position;

    private Input(String text) {
      this.text = text;
    }

    private String take(CharMatcher matcher, int maxLength) {
      int start = position;
      while (position < text.length()
          && position - start < maxLength
          && matcher.matches(text.charAt(position))) {
        position++;
      }
      return text.substring(start, position);
    }
  }

  String write(ToLongFunction<TemporalField> time) {
    StringBuilder text = new StringBuilder();
    parts.forEach(part -> text.append(part.write(time)));
    return text.toString();
  }

  /**
   * Parses a timestamp. Missing fields take their minimum value.
   *
   * @throws DateTimeException if the string is not a valid timestamp for this template
   */
  LocalDateTime read(String text) {
    Input input = new Input(text.strip());
    for (int i = 0; i < parts.size() && input.position < input.text.length(); i++) {
      parts.get(i).read(input, i + 1 < parts.size() && parts.get(i + 1) instanceof Digits);
    }
    if (input.fields.isEmpty()) {
      throw new DateTimeException("it has no part of a date");
    }
    return resolve(input.fields);
  }

  /**
   * Sets the fields from the largest unit to the smallest, so that each is validated against the
   * larger ones.
   */
  private static LocalDateTime resolve(Map<TemporalField, Long> fields) {
    LocalDateTime time = LocalDate.of(1, 1, 1).atStartOfDay();
    if (fields.containsKey(IsoFields.WEEK_BASED_YEAR)) {
      fields.putIfAbsent(DAY_OF_WEEK, 1L);
    } else {
      // A day of the week or a quarter is redundant next to a date.
      fields.remove(DAY_OF_WEEK);
      fields.remove(DateTemplateParser.DAY_FROM_SUNDAY);
    }
    fields.remove(IsoFields.QUARTER_OF_YEAR);
    if (fields.containsKey(HOUR_OF_DAY) && fields.containsKey(AMPM_OF_DAY)) {
      fields.put(CLOCK_HOUR_OF_AMPM, fields.remove(HOUR_OF_DAY));
    }
    Comparator<TemporalField> bySize = Comparator.comparing(f -> f.getBaseUnit().getDuration());
    for (TemporalField field : fields.keySet().stream().sorted(bySize.reversed()).toList()) {
      time = time.with(field, fields.getOrDefault(field, 0L));
    }
    return time;
  }
}
