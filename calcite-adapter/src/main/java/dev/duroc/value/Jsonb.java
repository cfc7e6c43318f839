package dev.duroc.value;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.base.Utf8;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A value of the type jsonb: a parsed tree, in which an object's keys are unique and sorted. Two
 * are {@code equals} if they print alike; SQL compares their {@link #sortKey}s, in which 1.0 is 1.
 */
public final class Jsonb implements JsonValue {
  private static final long serialVersionUID = 1;

  /** PostgreSQL's limits on the digits of a number, before and after the point. */
  private static final int MAX_INTEGER_DIGITS = 131_072;

  private static final int MAX_SCALE = 16_383;

  private final Kind kind;

  /** A scalar's value. An object's keys are in {@link #keys}, and its values in {@link #parts}. */
  private final @Nullable Serializable scalar;

  private final ImmutableList<String> keys;
  private final ImmutableList<JsonValue> parts;

  private Jsonb(
      Kind kind,
      @Nullable Serializable scalar,
      Collection<String> keys,
      Collection<JsonValue> parts) {
    this.kind = kind;
    this.scalar = scalar;
    this.keys = ImmutableList.copyOf(keys);
    this.parts = ImmutableList.copyOf(parts);
  }

  /** Returns null if the text is not valid JSON, or has a string or number that SQL cannot hold. */
  public static @Nullable Jsonb parse(String text) {
    return JsonSyntax.read(text, Jsonb::read);
  }

  public static Jsonb of(JsonValue value) {
    Jsonb converted = value instanceof Jsonb same ? same : parse(value.toString());
    if (converted == null) {
      throw Diagnostic.error(
              ErrorCode.BAD_VALUE,
              "jsonb cannot hold the character 0, half of a surrogate pair, or a number beyond DECIMAL's range")
          .toException();
    }
    return converted;
  }

  /** An array of jsonb values. */
  public static Jsonb array(List<JsonValue> elements) {
    return new Jsonb(Kind.ARRAY, null, List.of(), elements);
  }

  /** An object of jsonb values. Of members with the same key, the last is kept. */
  public static Jsonb object(Iterable<Map.Entry<String, JsonValue>> members) {
    Map<String, JsonValue> sorted = new TreeMap<>(Jsonb::compareKeys);
    members.forEach(member -> sorted.put(member.getKey(), member.getValue()));
    return new Jsonb(Kind.OBJECT, null, sorted.keySet(), sorted.values());
  }

  private static int compareKeys(String left, String right) {
    int order = Integer.compare(Utf8.encodedLength(left), Utf8.encodedLength(right));
    return order != 0 ? order : ValueComparator.compareText(left, right);
  }

  private static Jsonb read(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        List<Map.Entry<String, JsonValue>> members = new ArrayList<>();
        while (parser.nextFieldName() != null) {
          String key = string(parser);
          parser.nextToken();
          members.add(Map.entry(key, read(parser)));
        }
        yield object(members);
      }
      case START_ARRAY -> {
        List<JsonValue> elements = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          elements.add(read(parser));
        }
        yield array(elements);
      }
      case VALUE_NULL -> scalar(Kind.NULL, null);
      case VALUE_STRING -> scalar(Kind.STRING, string(parser));
      case VALUE_TRUE, VALUE_FALSE -> scalar(Kind.BOOLEAN, parser.getBooleanValue());
      default -> scalar(Kind.NUMBER, number(parser));
    };
  }

  private static Jsonb scalar(Kind kind, @Nullable Serializable value) {
    return new Jsonb(kind, value, ImmutableList.of(), ImmutableList.of());
  }

  private static String string(JsonParser parser) throws IOException {
    String text = parser.getText();
    for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
      if (text.charAt(i) == 0 || Character.getType(text.codePointAt(i)) == Character.SURROGATE) {
        throw new JsonParseException(parser, "not a character of SQL");
      }
    }
    return text;
  }

  private static BigDecimal number(JsonParser parser) throws IOException {
    try {
      BigDecimal number = new BigDecimal(parser.getText());
      if (number.scale() <= MAX_SCALE
          && (long) number.precision() - number.scale() <= MAX_INTEGER_DIGITS) {
        return number;
      }
    } catch (NumberFormatException exponentTooLarge) {
      // Reported below, like any other number that is out of range.
    }
    throw new JsonParseException(parser, "out of range");
  }

  @Override
  public Kind kind() {
    return kind;
  }

  /** The value of a string, a number or a boolean, as SQL represents it; otherwise null. */
  public @Nullable Object scalar() {
    return scalar instanceof BigDecimal number && number.scale() < 0 ? number.setScale(0) : scalar;
  }

  @Override
  public List<JsonValue> elements() {
    return kind == Kind.ARRAY ? parts : List.of();
  }

  @Override
  public List<Map.Entry<String, JsonValue>> members() {
    return IntStream.range(0, keys.size())
        .mapToObj(i -> Map.entry(keys.get(i), parts.get(i)))
        .toList();
  }

  @Override
  public @Nullable JsonValue get(String key) {
    int index = Collections.binarySearch(keys, key, Jsonb::compareKeys);
    return index < 0 ? null : parts.get(index);
  }

  @Override
  public @Nullable String asText() {
    return kind == Kind.NULL || kind == Kind.STRING ? (String) scalar : toString();
  }

  /** This value with 1 for 1.0, so that values that SQL calls equal print alike. */
  public Jsonb withoutTrailingZeros() {
    return new Jsonb(
        kind,
        scalar instanceof BigDecimal number ? number.stripTrailingZeros() : scalar,
        keys,
        Lists.transform(parts, part -> of(part).withoutTrailingZeros()));
  }

  /** A tuple that {@link ValueComparator} orders as PostgreSQL orders this value. */
  public Tuple sortKey() {
    // PostgreSQL sorts an empty array before everything else, though only at the top level.
    return kind == Kind.ARRAY && parts.isEmpty() ? Tuple.of() : nestedSortKey();
  }

  @SuppressWarnings("EnumOrdinal")
  private Tuple nestedSortKey() {
    List<Object> content = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      if (kind == Kind.OBJECT) {
        content.add(keys.get(i));
      }
      content.add(of(parts.get(i)).nestedSortKey());
    }
    return Tuple.of(kind.ordinal(), kind.isScalar() ? scalar : new Tuple(content.toArray()));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Jsonb && toString().equals(other.toString());
  }

  @Override
  public int hashCode() {
    return toString().hashCode();
  }

  @Override
  public String toString() {
    return print(new StringBuilder(), null).toString();
  }

  /** The JSON text, with each element and member on a line of its own. */
  public String toPrettyString() {
    return print(new StringBuilder(), "\n").toString();
  }

  /** Prints on one line or, given the line break and indentation of this level, on several. */
  private StringBuilder print(StringBuilder out, @Nullable String newline) {
    if (kind.isScalar()) {
      return out.append(
          scalar instanceof String text
              ? JsonSyntax.quote(text)
              : scalar instanceof BigDecimal number
                  ? number.toPlainString()
                  : String.valueOf(scalar));
    }
    String inner = newline == null ? null : newline + "    ";
    out.append(kind == Kind.OBJECT ? '{' : '[');
    for (int i = 0; i < parts.size(); i++) {
      out.append(i == 0 ? "" : ",").append(inner != null ? inner : i == 0 ? "" : " ");
      if (kind == Kind.OBJECT) {
        out.append(JsonSyntax.quote(keys.get(i))).append(": ");
      }
      of(parts.get(i)).print(out, inner);
    }
    return out.append(newline == null ? "" : newline).append(kind == Kind.OBJECT ? '}' : ']');
  }
}
