package dev.duroc.records;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON objects with Jackson, either as a sequence or from one array. Call {@link #next}, then
 * {@link #nextKey} until it returns null, calling {@link #value} for the keys that are needed.
 */
public final class JsonRecordReader implements Closeable {
  private static final int MAX_DEPTH = 100;

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxStringLength(CsvRecordReader.MAX_RECORD_LENGTH)
                  .build())
          .build();

  private final JsonParser parser;
  private boolean inArray;

  public JsonRecordReader(Reader text) throws IOException {
    parser = JSON.createParser(text);
  }

  public JsonRecordReader(byte[] bytes, int from, int to) throws IOException {
    parser = JSON.createParser(bytes, from, to - from);
  }

  /** Returns a parser positioned at the first token of a value. */
  public static JsonParser parse(String value) throws IOException {
    JsonParser parser = JSON.createParser(value.toCharArray());
    parser.nextToken();
    return parser;
  }

  /**
   * Returns the parser's current value: the content of a string, null for a JSON null, or the JSON
   * text of anything else.
   */
  public static @Nullable String text(JsonParser parser) throws IOException {
    if (!parser.currentToken().isStructStart()) {
      return parser.hasToken(JsonToken.VALUE_NULL) ? null : parser.getText();
    }
    StringWriter text = new StringWriter();
    try (JsonGenerator copy = JSON.createGenerator(text)) {
      do {
        if (parser.currentToken().isNumeric()) {
          copy.writeNumber(parser.getText());
        } else {
          copy.copyCurrentEvent(parser);
        }
      } while (!copy.getOutputContext().inRoot() && parser.nextToken() != null);
    }
    return text.toString();
  }

  /** Creates the error for malformed JSON, at a location such as {@code logs.jsonl:12}. */
  public static Diagnostic malformed(String where, JsonProcessingException cause) {
    return Diagnostic.error(ErrorCode.MALFORMED_FILE, where + " is not a JSON object")
        .because(cause.getOriginalMessage().replaceAll("(?s)( \\(start marker|, from `|\n).*", ""))
        .fix("give each line one whole object, such as `{\"id\": 1}`");
  }

  /** Advances to the next object, and returns whether there is one. */
  public boolean next() throws IOException {
    JsonToken token = parser.nextToken();
    while (token == (inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
      inArray = !inArray;
      token = parser.nextToken();
    }
    if (token != null && token != JsonToken.START_OBJECT) {
      throw new JsonParseException(parser, "it has `" + parser.getText() + "` where `{` belongs");
    }
    return token != null;
  }

  public @Nullable String nextKey() throws IOException {
    if (parser.getParsingContext().getNestingDepth() > (inArray ? 2 : 1)) {
      parser.skipChildren();
    }
    String key = parser.nextFieldName();
    if (key != null) {
      parser.nextToken();
    }
    return key;
  }

  /** Whether the current key's value is an object or an array. */
  public boolean isNested() {
    return parser.currentToken().isStructStart();
  }

  public boolean isString() {
    return parser.hasToken(JsonToken.VALUE_STRING);
  }

  public @Nullable String value() throws IOException {
    return text(parser);
  }

  public boolean isInArray() {
    return inArray;
  }

  public long line() {
    return parser.currentLocation().getLineNr();
  }

  /** The number of characters that have been read. */
  public long offset() {
    return parser.currentLocation().getCharOffset();
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }
}
