package dev.duroc.database;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqltext.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A query that is put together from parts of a user's statement. Its errors point at those. */
final class Splice {
  private final Step step;
  private final StringBuilder text = new StringBuilder();
  private final NavigableMap<Integer, Span> parts = new TreeMap<>();

  Splice(Step step) {
    this.step = step;
  }

  @CanIgnoreReturnValue
  Splice add(String sql) {
    text.append(sql);
    return this;
  }

  @CanIgnoreReturnValue
  Splice add(Span expression) {
    parts.put(text.length() + 1, expression);
    return add("(" + expression.text() + ")");
  }

  static String quoted(Token name) {
    return '"' + name.unquoted().replace("\"", "\"\"") + '"';
  }

  Rows plan() {
    Source source = new Source("", text.toString());
    List<@Nullable String> arguments = new ArrayList<>();
    parts.values().forEach(part -> arguments.addAll(step.argumentsIn(part)));
    Rows rows;
    try {
      rows = step.rows(step.caller().sql().prepare(source.whole()), arguments);
    } catch (DurocException e) {
      throw relocated(e, source);
    }
    return new Rows(
        rows.types(),
        each -> {
          try {
            rows.forEach(each);
          } catch (DurocException e) {
            throw relocated(e, source);
          }
        });
  }

  private DurocException relocated(DurocException failure, Source spliced) {
    Span span = failure.diagnostic().span();
    if (!span.source().equals(spliced)) {
      return failure;
    }
    Map.Entry<Integer, Span> entry = parts.floorEntry(span.end() - 1);
    Span place = step.text();
    if (entry != null) {
      Span part = entry.getValue();
      int shift = part.start() - entry.getKey();
      boolean inside = span.start() >= entry.getKey() && span.end() + shift <= part.end();
      place = inside ? part.source().span(span.start() + shift, span.end() + shift) : part;
    }
    return failure.diagnostic().at(place).toException();
  }
}
