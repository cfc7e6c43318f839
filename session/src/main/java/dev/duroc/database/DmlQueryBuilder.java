package dev.duroc.database;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.Quoting;
import dev.duroc.sqllexer.SqlToken;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Builds a query from fragments of a user's statement. Errors in the query are mapped back to those
 * fragments.
 */
final class DmlQueryBuilder {
  private final StatementContext context;
  private final StringBuilder text = new StringBuilder();
  private final NavigableMap<Integer, Span> parts = new TreeMap<>();

  DmlQueryBuilder(StatementContext context) {
    this.context = context;
  }

  @CanIgnoreReturnValue
  DmlQueryBuilder add(String sql) {
    text.append(sql);
    return this;
  }

  @CanIgnoreReturnValue
  DmlQueryBuilder add(Span expression) {
    parts.put(text.length() + 1, expression);
    return add("(" + expression.text() + ")");
  }

  static String quoted(SqlToken name) {
    return Quoting.identifier(name.unquoted());
  }

  RowSource plan() {
    Source source = new Source("", text.toString());
    List<@Nullable String> arguments = new ArrayList<>();
    parts.values().forEach(part -> arguments.addAll(context.argumentsIn(part)));
    RowSource rows;
    try {
      rows = context.rows(context.host().sql().prepare(source.whole()), arguments);
    } catch (DurocException e) {
      throw relocated(e, source);
    }
    return new RowSource(
        rows.types(),
        each -> {
          try {
            rows.forEach(each);
          } catch (DurocException e) {
            throw relocated(e, source);
          }
        });
  }

  private DurocException relocated(DurocException failure, Source generated) {
    Span span = failure.diagnostic().span();
    if (!span.source().equals(generated)) {
      return failure;
    }
    Map.Entry<Integer, Span> entry = parts.floorEntry(span.end() - 1);
    Span original = context.text();
    if (entry != null) {
      Span part = entry.getValue();
      int shift = part.start() - entry.getKey();
      boolean inside = span.start() >= entry.getKey() && span.end() + shift <= part.end();
      original = inside ? part.source().span(span.start() + shift, span.end() + shift) : part;
    }
    return failure.diagnostic().at(original).toException();
  }
}
