package dev.duroc.catalog.survey;

import dev.duroc.algebra.CsvDialect;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqltext.Readings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What the user has said about one table's files. All else is worked out from them.
 *
 * @param table the name that a session's settings know it by
 */
public record ReadOptions(String table, Map<Option, String> values) {
  public static final ReadOptions NONE = new ReadOptions("", Map.of());

  /** What a session's settings say of every table, and then of this one. */
  public static ReadOptions of(Map<String, String> settings, String table) {
    Map<String, String> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    anyCase.putAll(settings);
    ReadOptions options = new ReadOptions(table, Map.of());
    for (String prefix : List.of(Option.PREFIX, Option.PREFIX + table + ".")) {
      for (Option option : Option.values()) {
        String text = anyCase.get(prefix + option.key());
        options = text == null ? options : options.with(option, option.read(text, Span.NOWHERE));
      }
    }
    return options;
  }

  public ReadOptions with(Option option, String value) {
    Map<Option, String> more = new HashMap<>(values);
    more.put(option, value);
    return new ReadOptions(table, Map.copyOf(more));
  }

  /** The same, with a value for an option that has none. */
  public ReadOptions orElse(Option option, String value) {
    return has(option) ? this : with(option, value);
  }

  /** The same, without all other options. */
  public ReadOptions only(Option option) {
    return new ReadOptions(table, get(option).map(value -> Map.of(option, value)).orElse(Map.of()));
  }

  public Optional<String> get(Option option) {
    return Optional.ofNullable(values.get(option));
  }

  public boolean has(Option option) {
    return values.containsKey(option);
  }

  public boolean is(Option option, String value) {
    return value.equals(values.get(option));
  }

  /** The style that an option asks for, if it is set. */
  Optional<Readings.Style> style(Option option) {
    return get(option)
        .map(value -> value.matches("dmy|,") ? Readings.Style.EUROPEAN : Readings.Style.AMERICAN);
  }

  int count(Option option) {
    return get(option).map(Integer::parseInt).orElse(0);
  }

  public CsvDialect dialect(char delimiter, boolean quoted) {
    String quote = get(Option.QUOTE).orElse(quoted ? "\"" : "");
    String escape = get(Option.ESCAPE).filter(mark -> !mark.equals(quote)).orElse("");
    if ((quote + escape).indexOf(delimiter) >= 0) {
      throw Diagnostic.error(
              ErrorCode.BAD_VALUE, "`" + delimiter + "` cannot both part fields and quote them")
          .fix("change `field.delim`, `quote.delim` or `escape.delim`")
          .toException();
    }
    return new CsvDialect(
        delimiter,
        quote.isEmpty() ? null : quote.charAt(0),
        escape.isEmpty() ? null : escape.charAt(0),
        false,
        get(Option.NULL_FORMAT).orElse(""));
  }
}
