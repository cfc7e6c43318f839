package dev.duroc.value;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Formats values as Pig does: {@code (1,,x)}, <code>{(a),(b)}</code>, {@code [k#v]}. */
public final class PigValueFormatter {
  private PigValueFormatter() {}

  /** Formats a value. Null is the empty string, and nothing is quoted. */
  public static String of(@Nullable Object value) {
    StringBuilder text = new StringBuilder();
    append(text, value);
    return text.toString();
  }

  private static void append(StringBuilder text, @Nullable Object value) {
    if (value instanceof Tuple tuple) {
      appendAll(text, '(', tuple.fields(), ')');
    } else if (value instanceof Bag bag) {
      appendAll(text, '{', bag, '}');
    } else if (value instanceof Map<?, ?> map) {
      appendAll(text, '[', map.entrySet(), ']');
    } else if (value instanceof Map.Entry<?, ?> entry) {
      append(text.append(entry.getKey()).append('#'), entry.getValue());
    } else if (value != null) {
      text.append(value);
    }
  }

  private static void appendAll(StringBuilder text, char open, Iterable<?> parts, char close) {
    text.append(open);
    String separator = "";
    for (Object part : parts) {
      append(text.append(separator), part);
      separator = ",";
    }
    text.append(close);
  }
}
