package dev.duroc.catalog.survey;

import com.google.common.collect.Sets;
import dev.duroc.algebra.CsvDialect;
import dev.duroc.algebra.OptionSyntax;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqltext.Readings;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What the user has said about one table's files. All else is worked out from them.
 *
 * @param table the name that a session's settings know it by
 * @param declaredOnly the options for which it ignores the session
 */
public record ReadOptions(String table, Map<Option, String> values, Set<Option> declaredOnly) {
  public static final ReadOptions NONE = new ReadOptions("", Map.of(), Set.of());

  /** What a session's settings say of every table, and then of this one. */
  public static ReadOptions of(Map<String, String> settings, String table) {
    Map<String, String> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    anyCase.putAll(settings);
    Map<Option, String> values = new EnumMap<>(Option.class);
    for (String prefix : List.of(Option.PREFIX, Option.PREFIX + table + ".")) {
      for (Option option : Option.values()) {
        String text = anyCase.get(prefix + option.key());
        if (text != null) {
          values.put(option, option.read(text, Span.NOWHERE));
        }
      }
    }
    return new ReadOptions(table, Map.copyOf(values), Set.of());
  }

  /** The same, with a value that outweighs the session's. */
  public ReadOptions with(Option option, String value) {
    return new ReadOptions(
        table, valuesWith(option, value), Set.copyOf(Sets.union(declaredOnly, Set.of(option))));
  }

  /** The same, with a value for an option that has none. */
  public ReadOptions orElse(Option option, String value) {
    return has(option) ? this : new ReadOptions(table, valuesWith(option, value), declaredOnly);
  }

  /** The same, without all other options. */
  public ReadOptions only(Option option) {
    return new ReadOptions(
        table,
        get(option).map(value -> Map.of(option, value)).orElse(Map.of()),
        EnumSet.complementOf(EnumSet.of(option)));
  }

  public OptionSyntax syntax() {
    return new OptionSyntax(
        table, declaredOnly.stream().map(Option::key).collect(Collectors.toUnmodifiableSet()));
  }

  /** The delimiter, if one is given. */
  public Optional<String> delimiter() {
    return get(Option.DELIMITER).map(value -> value.equals(Option.SPACES) ? " " : value);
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
    String comment = get(Option.COMMENT).orElse("");
    String marks = delimiter + quote + escape + (comment.length() == 1 ? comment : "");
    if (marks.chars().distinct().count() < marks.length()) {
      throw Diagnostic.error(
              ErrorCode.BAD_VALUE, "one character cannot have two meanings in a table's files")
          .fix("change `field.delim`, `quote.delim`, `escape.delim` or `comment.prefix`")
          .toException();
    }
    return new CsvDialect(
        delimiter,
        quote.isEmpty() ? null : quote.charAt(0),
        escape.isEmpty() ? null : escape.charAt(0),
        is(Option.DELIMITER, Option.SPACES),
        get(Option.NULL_FORMAT).orElse(""),
        comment,
        is(Option.NULL_PADDING, "true"));
  }

  private Map<Option, String> valuesWith(Option option, String value) {
    Map<Option, String> more = new HashMap<>(values);
    more.put(option, value);
    return Map.copyOf(more);
  }
}
