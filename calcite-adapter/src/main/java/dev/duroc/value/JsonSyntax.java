package dev.duroc.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import java.io.IOException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Parses strict JSON with Jackson, and quotes strings as PostgreSQL does. */
public final class JsonSyntax {
  private static final int MAX_DEPTH = 200;

  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .build();

  /** Consumes one value from a parser that is at its first token. */
  interface ValueReader<T> {
    T read(JsonParser parser) throws IOException;
  }

  private JsonSyntax() {}

  /** Reads a text that holds exactly one value. Returns null if it is not valid. */
  static <T> @Nullable T read(String text, ValueReader<T> reader) {
    try (JsonParser parser = FACTORY.createParser(text.toCharArray())) {
      if (parser.nextToken() == null) {
        return null;
      }
      T value = reader.read(parser);
      return parser.nextToken() == null ? value : null;
    } catch (StreamConstraintsException e) {
      throw Diagnostic.error(
              ErrorCode.LIMIT_EXCEEDED,
              "JSON may nest at most "
                  + MAX_DEPTH
                  + " deep, and its numbers may have at most "
                  + StreamReadConstraints.DEFAULT_MAX_NUM_LEN
                  + " digits")
          .toException();
    } catch (IOException invalid) {
      return null;
    }
  }

  /** A string as a JSON literal. */
  public static String quote(String text) {
    StringBuilder json = new StringBuilder(text.length() + 2).append('"');
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      int escape = "\"\\\b\f\n\r\t".indexOf(next);
      if (escape >= 0) {
        json.append('\\').append("\"\\bfnrt".charAt(escape));
      } else if (next < ' ') {
        json.append("\\u").append(HexFormat.of().toHexDigits(next));
      } else {
        json.append(next);
      }
    }
    return json.append('"').toString();
  }
}
