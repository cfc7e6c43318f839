package dev.duroc.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.algebra.FunctionContext;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.value.Bag;
import dev.duroc.value.Bytes;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Parses a tuple, a bag or a map from text, as leniently as Pig does: anything before an opening
 * bracket or after a closing one is skipped, and the last field of a tuple extends to the
 * parenthesis, including any commas. Truncated text yields null.
 */
final class ComplexValueParser {
  private final byte[] text;
  private final int end;
  private final FunctionContext context;
  private int at;
  private boolean emptyIsNull;

  ComplexValueParser(byte[] text, int from, int to, FunctionContext context) {
    this.text = text;
    this.at = from;
    this.end = to;
    this.context = context;
  }

  @Nullable Object read(PigType type) {
    return switch (type.kind()) {
      case BAG -> bag(type.fields());
      case MAP -> map(type.element());
      default -> skipPast('(', '}') == '(' ? tuple(type.fields()) : null;
    };
  }

  /**
   * Like {@link #read}, but also accepts an empty field as a null container in a tuple, which Pig
   * writes but cannot read back.
   */
  @Nullable Object readAsStored(PigType type) {
    emptyIsNull = true;
    return read(type);
  }

  private @Nullable Bag bag(@Nullable Schema fields) {
    if (skipPast('{', '{') < 0) {
      return null;
    }
    List<Tuple> tuples = new ArrayList<>(4);
    int stop = skipPast('(', '}');
    while (stop == '(') {
      Tuple tuple = tuple(fields);
      if (tuple == null) {
        return null;
      }
      tuples.add(tuple);
      stop = skipPast(',', '}');
      stop = stop == ',' ? skipPast('(', '}') : stop;
    }
    return stop == '}' ? Bag.of(tuples) : null;
  }

  /** Reads the rest of a tuple whose opening parenthesis has been consumed. */
  private @Nullable Tuple tuple(@Nullable Schema fields) {
    if (fields == null) {
      return openTuple();
    }
    @Nullable Object[] values = new Object[fields.size()];
    for (int i = 0; i < values.length; i++) {
      PigType type = fields.get(i).type();
      char delimiter = i == values.length - 1 ? ')' : ',';
      boolean complex = type.kind().isComplex();
      if (complex && emptyIsNull && at < end && text[at] == delimiter) {
        at++;
        continue;
      }
      int start = at;
      if (complex) {
        values[i] = read(type);
      }
      if ((complex && values[i] == null) || skipPast(delimiter, delimiter) < 0) {
        return null;
      }
      if (!complex) {
        values[i] = PigFieldParser.read(type, text, start, at - 1, context);
      }
    }
    return new Tuple(values);
  }

  private @Nullable Tuple openTuple() {
    List<Object> values = new ArrayList<>();
    int stop = ',';
    while (stop == ',') {
      int start = at;
      stop = skipValue();
      if (stop != ',' && stop != ')') {
        return null;
      }
      values.add(Bytes.copyOf(text, start, at - 1));
    }
    return new Tuple(values.toArray());
  }

  private @Nullable Map<String, @Nullable Object> map(PigType valueType) {
    if (skipPast('[', '[') < 0) {
      return null;
    }
    Map<String, @Nullable Object> map = new HashMap<>();
    if (at < end && text[at] == ']') {
      at++;
      return map;
    }
    int stop = ',';
    while (stop == ',') {
      int key = at;
      if (skipPast('#', '#') < 0 || at == key + 1) {
        return null;
      }
      int value = at;
      stop = skipValue();
      if (stop != ',' && stop != ']') {
        return null;
      }
      map.put(
          new String(text, key, value - 1 - key, UTF_8),
          at == value + 1 ? null : PigFieldParser.read(valueType, text, value, at - 1, context));
    }
    return map;
  }

  /**
   * Advances past the next occurrence of either character and returns it, or returns -1 at the end
   * of the text.
   */
  private int skipPast(char one, char other) {
    for (int i = at; i < end; i++) {
      if (text[i] == one || text[i] == other) {
        at = i + 1;
        return text[i];
      }
    }
    return -1;
  }

  /** Like {@link #skipPast}, for the next comma or closing bracket that is not within brackets. */
  private int skipValue() {
    int depth = 0;
    for (int i = at; i < end; i++) {
      byte c = text[i];
      boolean closes = c == ')' || c == ']' || c == '}';
      if (depth == 0 && (closes || c == ',')) {
        at = i + 1;
        return c;
      }
      depth += c == '(' || c == '[' || c == '{' ? 1 : closes ? -1 : 0;
    }
    return -1;
  }
}
