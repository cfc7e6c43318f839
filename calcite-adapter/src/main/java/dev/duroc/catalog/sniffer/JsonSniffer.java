package dev.duroc.catalog.sniffer;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.duroc.algebra.RowRange;
import dev.duroc.records.JsonRecordReader;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Samples the objects of JSON files into a {@link SnifferState}. Each key is a column. */
public final class JsonSniffer {
  private final SnifferState state;
  private final Map<String, Integer> positions = new LinkedHashMap<>();
  private final Map<Integer, JsonType> nested = new HashMap<>();
  private final Set<Integer> withScalars = new HashSet<>();
  private boolean newlineDelimited = true;

  public JsonSniffer(SnifferState state) {
    this.state = state;
  }

  /** The keys in the order first seen, which is also the order of the state's columns. */
  public List<String> keys() {
    return List.copyOf(positions.keySet());
  }

  /** Whether each object was on its own line. */
  public boolean isNewlineDelimited() {
    return newlineDelimited;
  }

  /**
   * Returns the type of a column that holds objects or arrays, which is VARCHAR if their structures
   * conflict.
   */
  public Optional<JsonType> nestedType(int position) {
    return Optional.ofNullable(nested.get(position))
        .map(type -> withScalars.contains(position) ? JsonType.TEXT : type.withUnknownAsText());
  }

  public void read(TextFile file) {
    int above = state.options().count(ReadOption.SKIP_HEADER);
    state.recordRowRange(file, above, RowRange.END_OF_FILE);
    try (JsonRecordReader records = new JsonRecordReader(file.open(above))) {
      try {
        long lastLine = 0;
        long offset = 0;
        while (records.next() && state.needsMoreRows()) {
          long line = records.line();
          readObject(records, file.name(), above + line);
          newlineDelimited &= line > lastLine && line == records.line() && !records.isInArray();
          lastLine = line;
          state.consume(records.offset() - offset);
          offset = records.offset();
        }
      } catch (JsonProcessingException e) {
        throw JsonRecordReader.malformed(file.name() + ":" + (above + records.line()), e)
            .toException();
      }
    } catch (IOException e) {
      throw SnifferErrors.unreadable(file.name(), e);
    }
  }

  private void readObject(JsonRecordReader records, String file, long line) throws IOException {
    for (String key; (key = records.nextKey()) != null; ) {
      int position = positions.computeIfAbsent(key, unused -> positions.size());
      if (position >= SnifferState.MAX_COLUMNS) {
        throw SnifferErrors.tooWide(file);
      }
      boolean isNested = records.isNested();
      String value = records.value();
      if (value != null && isNested) {
        nested.merge(position, JsonType.of(value), JsonType::widen);
      } else if (value != null) {
        withScalars.add(position);
        if (records.isString()) {
          state.column(position).addString(value, file, line);
        } else {
          state.column(position).add(value, file, line);
        }
      }
    }
  }
}
