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

/** Reads the objects of JSON files into a {@link SnifferState}. Each key is a column. */
public final class JsonSniffer {
  private final SnifferState state;
  private final Map<String, Integer> positions = new LinkedHashMap<>();
  private final Map<Integer, JsonType> nested = new HashMap<>();
  private final Set<Integer> withScalars = new HashSet<>();
  private boolean linewise = true;

  public JsonSniffer(SnifferState state) {
    this.state = state;
  }

  /** The keys in the order first seen, which is that of the survey's columns. */
  public List<String> keys() {
    return List.copyOf(positions.keySet());
  }

  /** Whether each object had one line to itself. */
  public boolean isLinewise() {
    return linewise;
  }

  /** The type of a column that holds objects or arrays, which is text if they are not all alike. */
  public Optional<JsonType> nestedType(int position) {
    return Optional.ofNullable(nested.get(position))
        .map(type -> withScalars.contains(position) ? JsonType.TEXT : type.settled());
  }

  public void read(TextFile file) {
    int above = state.options().count(ReadOption.SKIP_HEADER);
    state.frame(file, above, RowRange.TO_THE_END);
    try (JsonRecordReader records = new JsonRecordReader(file.open(above))) {
      try {
        long lastLine = 0;
        long offset = 0;
        while (records.next() && state.wantsMore()) {
          long line = records.line();
          readObject(records, file.name(), above + line);
          linewise &= line > lastLine && line == records.line() && !records.isInArray();
          lastLine = line;
          state.spend(records.offset() - offset);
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
      if (position >= SnifferState.MOST_COLUMNS) {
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
