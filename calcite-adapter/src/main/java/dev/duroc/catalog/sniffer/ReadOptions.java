package dev.duroc.catalog.sniffer;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.duroc.algebra.CsvDialect;
import dev.duroc.algebra.OptionSyntax;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqltype.LocalizedValue;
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
 * The options that the user has set for one table's files. Everything else is inferred from the
 * files.
 *
 * @param table the table's name in the session's settings
 * @param declaredOnly the options for which the table ignores the session's settings
 */
public record ReadOptions(
    String table, Map<ReadOption, String> values, Set<ReadOption> declaredOnly) {
  public static final ReadOptions NONE = new ReadOptions("", Map.of(), Set.of());

  /**
   * Returns the options that a session's settings give every table, overridden by those for each of
   * this table's names in turn. Messages suggest the last name, which is the most specific.
   */
  public static ReadOptions of(Map<String, String> settings, List<String> names) {
    Map<String, String> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    anyCase.putAll(settings);
    Map<ReadOption, String> values = new EnumMap<>(ReadOption.class);
    List<String> prefixes = Lists.newArrayList(ReadOption.PREFIX);
    names.forEach(name -> prefixes.add(ReadOption.PREFIX + name + "."));
    for (String prefix : prefixes) {
      for (ReadOption option : ReadOption.values()) {
        String text = anyCase.get(prefix + option.key());
        if (text != null) {
          values.put(option, option.read(text, Span.NOWHERE));
        }
      }
    }
    return new ReadOptions(names.get(names.size() - 1), Map.copyOf(values), Set.of());
  }

  /** Returns a copy with a value that overrides the session's. */
  public ReadOptions with(ReadOption option, String value) {
    return new ReadOptions(
        table, valuesWith(option, value), Set.copyOf(Sets.union(declaredOnly, Set.of(option))));
  }

  /** Returns a copy with a default value for an option that is not set. */
  public ReadOptions orElse(ReadOption option, String value) {
    return has(option) ? this : new ReadOptions(table, valuesWith(option, value), declaredOnly);
  }

  /** Returns a copy with only this option. */
  public ReadOptions only(ReadOption option) {
    return new ReadOptions(
        table,
        get(option).map(value -> Map.of(option, value)).orElse(Map.of()),
        EnumSet.complementOf(EnumSet.of(option)));
  }

  public OptionSyntax syntax() {
    return new OptionSyntax(
        table, declaredOnly.stream().map(ReadOption::key).collect(Collectors.toUnmodifiableSet()));
  }

  /** The delimiter, if one is given. */
  public Optional<String> delimiter() {
    return get(ReadOption.DELIMITER).map(value -> value.equals(ReadOption.SPACES) ? " " : value);
  }

  public Optional<String> get(ReadOption option) {
    return Optional.ofNullable(values.get(option));
  }

  public boolean has(ReadOption option) {
    return values.containsKey(option);
  }

  public boolean is(ReadOption option, String value) {
    return value.equals(values.get(option));
  }

  /** Returns the style that an option specifies, if it is set. */
  Optional<LocalizedValue.Style> style(ReadOption option) {
    return get(option)
        .map(
            value ->
                value.matches("dmy|,")
                    ? LocalizedValue.Style.EUROPEAN
                    : LocalizedValue.Style.AMERICAN);
  }

  int count(ReadOption option) {
    return get(option).map(Integer::parseInt).orElse(0);
  }

  public CsvDialect dialect(char delimiter, boolean quoted) {
    String quote = get(ReadOption.QUOTE).orElse(quoted ? "\"" : "");
    String escape = get(ReadOption.ESCAPE).filter(mark -> !mark.equals(quote)).orElse("");
    String comment = get(ReadOption.COMMENT).orElse("");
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
        is(ReadOption.DELIMITER, ReadOption.SPACES),
        get(ReadOption.NULL_FORMAT).orElse(""),
        comment,
        is(ReadOption.NULL_PADDING, "true"));
  }

  private Map<ReadOption, String> valuesWith(ReadOption option, String value) {
    Map<ReadOption, String> more = new HashMap<>(values);
    more.put(option, value);
    return Map.copyOf(more);
  }
}
