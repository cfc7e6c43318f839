package dev.duroc.sql.function.date;

import static java.time.temporal.ChronoField.AMPM_OF_DAY;
import static java.time.temporal.ChronoField.CLOCK_HOUR_OF_AMPM;
import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.DAY_OF_WEEK;
import static java.time.temporal.ChronoField.ERA;
import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.MICRO_OF_SECOND;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.OFFSET_SECONDS;
import static java.time.temporal.ChronoField.YEAR;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.math.LongMath;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.sql.function.text.NumberTemplate;
import dev.duroc.value.Timestamps;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A compiled template that formats and parses dates and times. Created by {@link
 * DateTemplateParser}.
 */
public record DateTemplate(List<Part> parts) {
  /** One element of a template. */
  public sealed interface Part {
    String write(TemplateValue time);

    /** Consumes this element from the input, or throws {@link DateTimeException}. */
    void read(Input input, boolean beforeDigits);
  }

  /** Literal text. As in PostgreSQL, any separator character in the input matches any other. */
  public record Literal(String text) implements Part {
    @Override
    public String write(TemplateValue time) {
      return text;
    }

    @Override
    public void read(Input input, boolean beforeDigits) {
      for (int i = 0; i < text.length(); i++) {
        if (!Character.isLetterOrDigit(text.charAt(i))) {
          input.surplus += input.take(SEPARATOR, 1).length() - 1;
        } else if (input.surplus > 0) {
          input.surplus--;
        } else {
          input.take(CharMatcher.any(), 1);
        }
      }
    }
  }

  /** A numeric field. A year with a width of less than four loses its leading digits. */
  public record Digits(TemporalField field, int width, boolean padded) implements Part {
    @Override
    public String write(TemplateValue time) {
      long value = time.get(field);
      value = isShortYear() ? value % LongMath.pow(10, width) : value;
      // In PostgreSQL, the sign of an interval's days counts towards their width.
      int length = value < 0 && field == DAY_OF_MONTH ? width - 1 : width;
      String digits = Strings.padStart(Long.toString(Math.abs(value)), padded ? length : 0, '0');
      return (value < 0 ? "-" : "") + digits;
    }

    @Override
    public void read(Input input, boolean beforeDigits) {
      boolean negative = field == YEAR && !input.take(CharMatcher.is('-'), 1).isEmpty();
      String digits = input.take(DIGIT, beforeDigits && padded ? width : MAX_DIGITS);
      if (digits.isEmpty()) {
        throw new DateTimeException("expected a number");
      } else if (beforeDigits
          && padded
          && digits.length() < width
          && input.position == input.text.length()) {
        throw new DateTimeException("expected " + width + " digits");
      }
      long value = Long.parseLong(digits);
      if (isShortYear() && digits.length() < 4) {
        // The year nearest to 2020 that ends in these digits.
        value += value < 70 ? 2000 : value < 100 ? 1900 : value < 520 ? 2000 : 1000;
      }
      input.set(field, negative ? 1 - value : value);
    }

    private boolean isShortYear() {
      return width < 4 && (field == YEAR || field == IsoFields.WEEK_BASED_YEAR);
    }
  }

  /**
   * The first {@code places} digits of the fraction of a second.
   *
   * @param rounds whether the input may have more digits, which are rounded
   */
  public record Fraction(int places, boolean rounds) implements Part {
    @Override
    public String write(TemplateValue time) {
      long value = time.get(MICRO_OF_SECOND) / LongMath.pow(10, MAX_PLACES - places);
      return String.format(Locale.ROOT, "%0" + places + "d", value);
    }

    @Override
    public void read(Input input, boolean beforeDigits) {
      String digits = input.take(DIGIT, beforeDigits ? places : MAX_DIGITS);
      int limit = rounds ? MAX_PLACES : places;
      if (digits.isEmpty() || digits.length() > limit) {
        throw new DateTimeException("expected up to " + limit + " digits");
      }
      long step = LongMath.pow(10, MAX_PLACES - places);
      long micros = Long.parseLong(Strings.padEnd(digits, MAX_PLACES, '0'));
      input.fields.merge(MICRO_OF_SECOND, (micros + step / 2) / step * step, Long::sum);
    }
  }

  /** The hours of the offset from UTC, with their sign, or else its minutes. */
  record Offset(boolean hours) implements Part {
    @Override
    public String write(TemplateValue time) {
      long seconds = time.get(OFFSET_SECONDS);
      long size = hours ? Math.abs(seconds) / 3600 : Math.abs(seconds) / 60 % 60;
      return (hours ? seconds < 0 ? "-" : "+" : "") + Strings.padStart(Long.toString(size), 2, '0');
    }

    @Override
    public void read(Input input, boolean beforeDigits) {
      if (hours) {
        // A separator in the template may have consumed the sign, if the text has one too many.
        boolean signed = !input.take(CharMatcher.anyOf("+-"), 1).isEmpty() || input.surplus > 0;
        input.west = signed && input.text.startsWith("-", input.position - 1);
      }
      String digits = input.take(DIGIT, 2);
      if (digits.isEmpty() || Integer.parseInt(digits) > (hours ? 15 : 59)) {
        throw new DateTimeException("expected an offset from UTC");
      }
      input.fields.merge(OFFSET_SECONDS, Long.parseLong(digits) * (hours ? 3600 : 60), Long::sum);
    }
  }

  /** A code that can be formatted but not parsed. */
  public record OutputOnly(String code, Function<TemplateValue, String> format) implements Part {
    @Override
    public String write(TemplateValue time) {
      return format.apply(time);
    }

    @Override
    public void read(Input input, boolean beforeDigits) {
      throw Diagnostic.unsupported("parsing with `" + code + "` in a date template").toException();
    }
  }

  /** A parsed local time, and its offset from UTC in seconds if the text gave one. */
  record Parsed(LocalDateTime time, @Nullable Long offset) {}

  /** The ordinal suffix of a number, such as {@code st} or {@code th}. */
  public record Suffix(Part number, boolean upper) implements Part {
    @Override
    public String write(TemplateValue time) {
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
  public record Name(TemporalField field, List<String> names, int width) implements Part {
    @Override
    public String write(TemplateValue time) {
      long index = time.get(field) - field.range().getMinimum();
      if (time instanceof TemplateValue.OfInterval && field == MONTH_OF_YEAR) {
        throw Diagnostic.unsupported("the name of an interval's month").toException();
      }
      return Strings.padEnd(names.get((int) index), width, ' ');
    }

    @Override
    public void read(Input input, boolean beforeDigits) {
      String found =
          names.stream()
              .filter(
                  name -> input.text.regionMatches(true, input.position, name, 0, name.length()))
              .max(Comparator.comparingInt(String::length))
              .orElseThrow(
                  () -> new DateTimeException("expected a word such as `" + names.get(0) + "`"));
      input.position += found.length();
      input.set(field, field.range().getMinimum() + names.indexOf(found));
    }
  }

  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
  private static final CharMatcher SEPARATOR =
      CharMatcher.forPredicate(c -> !Character.isLetterOrDigit(c));
  private static final int MAX_DIGITS = 9;
  private static final int MAX_PLACES = 6;

  /** The string being parsed, and the fields found so far. */
  static final class Input {
    private final String text;
    private final Map<TemporalField, Long> fields = new HashMap<>();
    private int position;
    private boolean west;

    /** The spaces and separators consumed since the last field, less those in the template. */
    private int surplus;

    private Input(String text) {
      this.text = text;
    }

    private void set(TemporalField field, long value) {
      Long earlier = fields.put(field, value);
      if (earlier != null && earlier != 0 && earlier != value) {
        throw new DateTimeException("it gives two values for one field");
      }
    }

    private void skipSpaces() {
      surplus += take(CharMatcher.whitespace(), Integer.MAX_VALUE).length();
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

  String write(TemplateValue time) {
    StringBuilder text = new StringBuilder();
    parts.forEach(part -> text.append(part.write(time)));
    return text.toString();
  }

  /**
   * Parses a timestamp. Missing fields take their minimum value.
   *
   * @throws DateTimeException if the string is not a valid timestamp for this template
   */
  Parsed read(String text) {
    Input input = new Input(text.strip());
    for (int i = 0; i < parts.size() && input.position < input.text.length(); i++) {
      Part part = parts.get(i);
      if (part instanceof Literal) {
        part.read(input, false);
        continue;
      }
      Part next = i + 1 < parts.size() ? parts.get(i + 1) : null;
      input.skipSpaces();
      part.read(
          input, next instanceof Digits || next instanceof Fraction || next instanceof OutputOnly);
      input.surplus = 0;
      input.skipSpaces();
    }
    if (input.fields.isEmpty()) {
      throw new DateTimeException("it has no part of a date");
    }
    Long offset = input.fields.remove(OFFSET_SECONDS);
    return new Parsed(
        resolve(input.fields), offset != null && input.west ? Long.valueOf(-offset) : offset);
  }

  /**
   * Sets the fields from the largest unit to the smallest, so that each is validated against the
   * larger ones.
   */
  private static LocalDateTime resolve(Map<TemporalField, Long> fields) {
    LocalDateTime time = LocalDate.of(0, 1, 1).atStartOfDay();
    if (Objects.equals(fields.remove(ERA), 0L)) {
      fields.computeIfPresent(YEAR, (field, year) -> year == 0 ? 0 : 1 - year);
    }
    if ((fields.containsKey(IsoFields.WEEK_BASED_YEAR)
            || fields.containsKey(IsoFields.WEEK_OF_WEEK_BASED_YEAR))
        && Stream.of(YEAR, MONTH_OF_YEAR, DAY_OF_MONTH).anyMatch(fields::containsKey)) {
      throw new DateTimeException("it mixes ISO weeks with the calendar's years, months or days");
    }
    // A fraction may have been rounded up to a whole second.
    boolean carry = fields.remove(MICRO_OF_SECOND, Timestamps.MICROS_PER_SECOND);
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
    return carry ? time.plusSeconds(1) : time;
  }
}
