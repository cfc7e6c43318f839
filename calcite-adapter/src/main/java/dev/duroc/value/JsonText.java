package dev.duroc.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A value of the type json: valid JSON text, kept as it was written. Its parts are substrings,
 * which are found when they are asked for.
 */
public record JsonText(String text) implements JsonValue {
  public static final JsonText NULL = new JsonText("null");

  /** Returns null if the text is not valid JSON. */
  public static @Nullable JsonText parse(String text) {
    return JsonSyntax.read(text, JsonParser::skipChildren) == null ? null : new JsonText(text);
  }

  public static JsonText ofString(String content) {
    return new JsonText(JsonSyntax.quote(content));
  }

  @Override
  public Kind kind() {
    return switch (text.stripLeading().charAt(0)) {
      case '{' -> Kind.OBJECT;
      case '[' -> Kind.ARRAY;
      case '"' -> Kind.STRING;
      case 'n' -> Kind.NULL;
      case 't', 'f' -> Kind.BOOLEAN;
      default -> Kind.NUMBER;
    };
  }

  @Override
  public List<JsonValue> elements() {
    return kind() != Kind.ARRAY
        ? List.of()
        : read(
            parser -> {
              List<JsonValue> elements = new ArrayList<>();
              while (parser.nextToken() != JsonToken.END_ARRAY) {
                elements.add(part(parser));
              }
              return elements;
            });
  }

  @Override
  public List<Map.Entry<String, JsonValue>> members() {
    return kind() != Kind.OBJECT
        ? List.of()
        : read(
            parser -> {
              List<Map.Entry<String, JsonValue>> members = new ArrayList<>();
              for (String key; (key = parser.nextFieldName()) != null; ) {
                parser.nextToken();
                members.add(Map.entry(key, part(parser)));
              }
              return members;
            });
  }

  @Override
  public @Nullable JsonValue get(String key) {
    JsonValue last = null;
    for (Map.Entry<String, JsonValue> member : members()) {
      last = member.getKey().equals(key) ? member.getValue() : last;
    }
    return last;
  }

  @Override
  public @Nullable String asText() {
    return kind() == Kind.NULL
        ? null
        : kind() == Kind.STRING ? read(JsonParser::getText) : text.strip();
  }

  @Override
  public String toString() {
    return text;
  }

  private <T> T read(JsonSyntax.ValueReader<T> reader) {
    T value = JsonSyntax.read(text, reader);
    if (value == null) {
      // Only a JSON file can be the source of such text.
      throw Diagnostic.error(ErrorCode.BAD_VALUE, "json cannot hold NaN or Infinity").toException();
    }
    return value;
  }

  private JsonText part(JsonParser parser) throws IOException {
    int start = (int) parser.currentTokenLocation().getCharOffset();
    if (parser.currentToken().isScalarValue() && !parser.hasToken(JsonToken.VALUE_STRING)) {
      return new JsonText(parser.getText());
    }
    parser.skipChildren().finishToken();
    return new JsonText(text.substring(start, (int) parser.currentLocation().getCharOffset()));
  }
}
