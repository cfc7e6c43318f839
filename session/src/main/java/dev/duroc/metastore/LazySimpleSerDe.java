package dev.duroc.metastore;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.format.columnar.FileValues;
import dev.duroc.sqltype.DataType;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hive's delimited text. It has no quotes, and each level of nesting has its own separator.
 *
 * @param separators that of the fields, then those of the levels within them
 * @param escapesLineBreaks whether a line break may be written as an escaped letter
 */
record LazySimpleSerDe(
    String separators, @Nullable Character escape, String nullText, boolean escapesLineBreaks)
    implements TextSerDe {
  /**
   * The separators below the three that a table can choose. Hive skips those that are white space.
   */
  private static final String DEEPER =
      "\4\5\6\7\10\13\16\17\20\21\22\23\24\25\26\27\30\31\32\34\35\36\37";

  static LazySimpleSerDe of(Map<String, String> properties) {
    String escape = properties.get("escape.delim");
    return new LazySimpleSerDe(
        ""
            + character(
                properties.getOrDefault("field.delim", properties.get("serialization.format")),
                '\1')
            // Until version 3, Hive misspelt this key.
            + character(
                properties.getOrDefault("collection.delim", properties.get("colelction.delim")),
                '\2')
            + character(properties.get("mapkey.delim"), '\3')
            + DEEPER,
        escape == null ? null : character(escape, '\\'),
        properties.getOrDefault("serialization.null.format", "\\N"),
        Boolean.parseBoolean(properties.get("serialization.escape.crlf")));
  }

  @Override
  public OptionalInt plainDelimiter() {
    return escape == null ? OptionalInt.of(separators.charAt(0)) : OptionalInt.empty();
  }

  @Override
  public List<@Nullable String> split(String line) {
    return splitAt(line, 0).stream()
        .<@Nullable String>map(field -> field.equals(nullText) ? null : field)
        .toList();
  }

  @Override
  public boolean keepsText() {
    return escape == null;
  }

  @Override
  public @Nullable Object parse(String field, DataType type) {
    return parse(field, type, 1);
  }

  @Override
  public String format(Tuple row, DataType schema) {
    return format(row, schema, 0, depthOf(schema));
  }

  private @Nullable Object parse(@Nullable String text, DataType type, int level) {
    if (text == null || text.equals(nullText)) {
      return null;
    } else if (type.kind().isScalar()) {
      return HiveScalars.parse(unescape(text), type);
    }
    List<String> parts =
        text.isEmpty() && type.kind() != DataType.Kind.STRUCT ? List.of() : splitAt(text, level);
    if (type.kind() == DataType.Kind.LIST) {
      return type.listOf(
          parts.stream().map(part -> parse(part, type.element(), level + 1)).toList());
    } else if (type.kind() == DataType.Kind.STRUCT) {
      @Nullable Object[] fields = new Object[type.fields().size()];
      Arrays.setAll(
          fields,
          i -> parse(Iterables.get(parts, i, null), type.fields().get(i).type(), level + 1));
      return new Tuple(fields);
    }
    Map<String, @Nullable Object> entries = new LinkedHashMap<>();
    for (String entry : parts) {
      String key = splitAt(entry, level + 1).get(0);
      if (!key.equals(nullText) && !entries.containsKey(unescape(key))) {
        entries.put(
            unescape(key),
            parse(
                key.equals(entry) ? null : entry.substring(key.length() + 1),
                type.element(),
                level + 2));
      }
    }
    return entries;
  }

  private List<String> splitAt(String text, int level) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (int at = 0; at < text.length(); at++) {
      if (text.charAt(at) == separators.charAt(level)) {
        parts.add(text.substring(start, at));
        start = at + 1;
      } else if (escape != null && text.charAt(at) == escape) {
        at++;
      }
    }
    parts.add(text.substring(start));
    return parts;
  }

  private String unescape(String text) {
    if (escape == null || text.indexOf(escape) < 0) {
      return text;
    }
    StringBuilder plain = new StringBuilder();
    for (int at = 0; at < text.length(); at++) {
      boolean escaped = text.charAt(at) == escape && at + 1 < text.length();
      char next = text.charAt(escaped ? ++at : at);
      plain.append(escaped && next == 'n' ? '\n' : escaped && next == 'r' ? '\r' : next);
    }
    return plain.toString();
  }

  /** Formats a value of a row that uses the first {@code levels} separators. */
  private String format(@Nullable Object value, DataType type, int level, int levels) {
    if (value == null) {
      return nullText;
    } else if (type.kind().isScalar()) {
      return escaped(HiveScalars.format(value, type), level == 1 ? 1 : levels);
    }
    Stream<String> parts =
        switch (type.kind()) {
          case STRUCT ->
              IntStream.range(0, type.fields().size())
                  .mapToObj(
                      i ->
                          format(
                              ((Tuple) value).get(i),
                              type.fields().get(i).type(),
                              level + 1,
                              levels));
          case LIST ->
              FileValues.elements(value).stream()
                  .map(element -> format(element, type.element(), level + 1, levels));
          default ->
              ((Map<?, ?>) value)
                  .entrySet().stream()
                      .map(
                          entry ->
                              escaped(entry.getKey().toString(), levels)
                                  + separators.charAt(level + 1)
                                  + format(entry.getValue(), type.element(), level + 2, levels));
        };
    return parts.collect(joining(separators.substring(level, level + 1)));
  }

  private String escaped(String text, int levels) {
    StringBuilder written = new StringBuilder();
    for (int at = 0; at < text.length(); at++) {
      char next = text.charAt(at);
      boolean lineBreak = next == '\n' || next == '\r';
      if (lineBreak
          || separators.lastIndexOf(next, levels - 1) >= 0
          || (escape != null && next == escape)) {
        if (escape == null || (lineBreak && !escapesLineBreaks)) {
          throw TextSerDe.cannotHold(text);
        }
        written.append(escape);
      }
      written.append(next == '\n' ? 'n' : next == '\r' ? 'r' : next);
    }
    if (nullText.contentEquals(written)) {
      throw TextSerDe.cannotHold(text);
    }
    return written.toString();
  }

  private static int depthOf(DataType type) {
    return (type.kind().isScalar() ? 0 : type.kind() == DataType.Kind.MAP ? 2 : 1)
        + type.fields().stream().mapToInt(field -> depthOf(field.type())).max().orElse(0);
  }

  /**
   * Hive reads such a property as the number of a byte or, failing that, takes its first character.
   */
  private static char character(@Nullable String property, char byDefault) {
    if (property == null || property.isEmpty()) {
      return byDefault;
    }
    int code = requireNonNullElse(Ints.tryParse(property), (int) property.charAt(0));
    if (code < 0 || code > Byte.MAX_VALUE) {
      throw Diagnostic.unsupported("the delimiter `" + property + "`, which is not ASCII,")
          .toException();
    }
    return (char) code;
  }
}
