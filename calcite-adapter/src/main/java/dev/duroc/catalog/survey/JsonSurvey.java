package dev.duroc.catalog.survey;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.duroc.algebra.Framing;
import dev.duroc.records.JsonRecords;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads the objects of JSON files into a {@link Survey}. Each key is a column. */
public final class JsonSurvey {
  private final Survey survey;
  private final Map<String, Integer> positions = new LinkedHashMap<>();
  private final Map<Integer, JsonType> nested = new HashMap<>();
  private final Set<Integer> withScalars = new HashSet<>();
  private boolean linewise = true;

  public JsonSurvey(Survey survey) {
    this.survey = survey;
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
    int above = survey.options().count(Option.SKIP_HEADER);
    survey.frame(file, above, Framing.TO_THE_END);
    try (JsonRecords records = new JsonRecords(file.open(above))) {
      try {
        long lastLine = 0;
        long offset = 0;
        while (records.next() && survey.wantsMore()) {
          long line = records.line();
          readObject(records, file.name(), above + line);
          linewise &= line > lastLine && line == records.line() && !records.isInArray();
          lastLine = line;
          survey.spend(records.offset() - offset);
          offset = records.offset();
        }
      } catch (JsonProcessingException e) {
        throw JsonRecords.malformed(file.name() + ":" + (above + records.line()), e).toException();
      }
    } catch (IOException e) {
      throw SurveyErrors.unreadable(file.name(), e);
    }
  }

  private void readObject(JsonRecords records, String file, long line) throws IOException {
    for (String key; (key = records.nextKey()) != null; ) {
      int position = positions.computeIfAbsent(key, unused -> positions.size());
      if (position >= Survey.MOST_COLUMNS) {
        throw SurveyErrors.tooWide(file);
      }
      boolean isNested = records.isNested();
      String value = records.value();
      if (value != null && isNested) {
        nested.merge(position, JsonType.of(value), JsonType::widen);
      } else if (value != null) {
        withScalars.add(position);
        if (records.isString()) {
          survey.column(position).addString(value, file, line);
        } else {
          survey.column(position).add(value, file, line);
        }
      }
    }
  }
}
