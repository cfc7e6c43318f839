package dev.duroc.catalog;

import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Feature;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.SqlParser;
import java.util.Collection;
import java.util.Comparator;

/** A replacement for part of a text. */
public record TextEdit(Span span, String replacement) {
  /** Replaces one name with another, which may have been written in another dialect. */
  public static TextEdit renaming(Span old, SqlToken name) {
    return new TextEdit(old, spelling(name, old));
  }

  /** Spells a name in the dialect of some text. */
  public static String spelling(SqlToken name, Span text) {
    return name.span().dialect() == text.dialect() ? name.text() : spelling(name.unquoted(), text);
  }

  public static String spelling(String name, Span text) {
    String standard = SqlParser.quoteIfNeeded(name);
    return !standard.equals(name) && text.dialect().has(Feature.DOUBLE_QUOTED_STRINGS)
        ? "`" + name.replace("`", "``") + "`"
        : standard;
  }

  public static TextEdit insertBefore(Span span, String text) {
    return new TextEdit(span.source().span(span.start(), span.start()), text);
  }

  public static TextEdit insertAfter(Span span, String text) {
    return new TextEdit(span.source().span(span.end(), span.end()), text);
  }

  /** Returns a text with edits that lie within it, and do not overlap. */
  public static String apply(Span text, Collection<TextEdit> edits) {
    String source = text.source().text();
    StringBuilder result = new StringBuilder();
    int copied = text.start();
    for (TextEdit edit :
        edits.stream()
            .distinct()
            .sorted(
                Comparator.comparingInt((TextEdit each) -> each.span.start())
                    .thenComparingInt(each -> each.span.end()))
            .toList()) {
      result.append(source, copied, edit.span.start()).append(edit.replacement);
      copied = edit.span.end();
    }
    return result.append(source, copied, text.end()).toString();
  }
}
