package dev.duroc.metastore;

import com.google.common.base.Joiner;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sqltype.DataType;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Hive's CSV. Every column is text, no value is NULL, and no field spans lines. */
record OpenCsvSerDe(char separator, char quote, char escape) implements TextSerDe {
  static OpenCsvSerDe of(Map<String, String> properties) {
    char escape = character(properties, "escapeChar", '"');
    // Hive's default is a quote, and stands for the library's own default.
    return new OpenCsvSerDe(
        character(properties, "separatorChar", ','),
        character(properties, "quoteChar", '"'),
        escape == '"' ? '\\' : escape);
  }

  /**
   * An escape character is dropped, and a quote in the middle of a field is kept, as they are in
   * Hive.
   */
  @Override
  public List<@Nullable String> split(String line) {
    List<@Nullable String> fields = new ArrayList<>();
    StringBuilder field = new StringBuilder();
    boolean quoted = false;
    boolean inField = false;
    for (int at = 0; at < line.length(); at++) {
      char current = line.charAt(at);
      int next = at + 1 < line.length() ? line.charAt(at + 1) : -1;
      boolean literalFollows =
          (quoted || inField) && (next == quote || (next == escape && current == escape));
      if ((current == escape || current == quote) && literalFollows) {
        field.append(line.charAt(++at));
        inField ^= current == quote;
      } else if (current == quote) {
        boolean inMiddle =
            at > 2 && line.charAt(at - 1) != separator && next >= 0 && next != separator;
        if (inMiddle && !field.isEmpty() && field.toString().isBlank()) {
          field.setLength(0);
        } else if (inMiddle) {
          field.append(quote);
        }
        quoted = !quoted;
        inField = !inField;
      } else if (current == separator && !quoted) {
        fields.add(field.toString());
        field.setLength(0);
        inField = false;
      } else if (current != escape) {
        field.append(current);
        inField = true;
      }
    }
    if (quoted) {
      throw Diagnostic.error(ErrorCode.MALFORMED_FILE, "a quote is not closed on its line")
          .because("OpenCSVSerde reads no field that spans lines")
          .fix("read the file by its path, as in `FROM 'folder/*.csv'`")
          .toException();
    }
    fields.add(line.isEmpty() ? null : field.toString());
    return fields;
  }

  @Override
  public @Nullable Object parse(String field, DataType type) {
    return HiveScalars.parse(field, type);
  }

  /** As in Hive, NULL becomes the empty string. */
  @Override
  public String format(Tuple row, DataType schema) {
    List<String> fields = new ArrayList<>();
    for (Object value : row.fields()) {
      String text = Objects.toString(value, "");
      if (StringUtils.containsAny(text, '\n', '\r')) {
        throw TextSerDe.cannotHold(text);
      }
      fields.add(
          value == null
              ? ""
              : quote
                  + text.replace("" + escape, "" + escape + escape)
                      .replace("" + quote, "" + escape + quote)
                  + quote);
    }
    return Joiner.on(separator).join(fields);
  }

  private static char character(Map<String, String> properties, String key, char byDefault) {
    return (properties.getOrDefault(key, "") + byDefault).charAt(0);
  }
}
