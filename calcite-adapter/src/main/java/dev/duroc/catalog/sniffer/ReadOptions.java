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
 * What the user has said about one table's files. All else is worked out from them.
 *
 * @param table the name that a session's settings know it by
 * @param declaredOnly the options for which it ignores the session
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

  /** The same, with a value that outweighs the session's. */
  public ReadOptions with(ReadOption option, String value) {
    return new ReadOptions(
        table, valuesWith(option, value), Set.copyOf(Sets.union(declaredOnly, Set.of(option))));
  }

  /** The same, with a value for an option that has none. */
  public ReadOptions orElse(ReadOption option, String value) {
    return has(option) ? this : new ReadOptions(table, valuesWith(option, value), declaredOnly);
  }

  /** The same, without all other options. */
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

  /** The style that an option asks for, if it is set. */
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
