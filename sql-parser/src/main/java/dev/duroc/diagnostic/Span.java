package dev.duroc.diagnostic;

import dev.duroc.dialect.Dialect;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A range of a {@link Source}, as offsets into its text. The end is exclusive. */
public record Span(Source source, int start, int end) implements Serializable {
  /** The position of something that Duroc generated and no user wrote. Messages omit it. */
  public static final Span NOWHERE = new Source("", "").whole();

  public Span {
    Objects.checkFromToIndex(start, end, source.text().length());
  }

  /** Returns generated text, which is in no user's source. */
  public static Span of(String text, Dialect dialect) {
    return new Source("", text).in(dialect).whole();
  }

  public Dialect dialect() {
    return source.dialect();
  }

  /** Returns the same text, to be read in a dialect. */
  public Span in(Dialect dialect) {
    return source.in(dialect).span(start, end);
  }

  public String text() {
    return source.text().substring(start, end);
  }

  /** Returns the smallest span that covers both, or this span if they are in different sources. */
  public Span to(Span other) {
    return source.equals(other.source)
        ? source.span(Math.min(start, other.start), Math.max(end, other.end))
        : this;
  }

  /** Whether both spans are in the same script, and this one is reached first. */
  public boolean precedes(Span other) {
    List<Span> mine = withCallers();
    List<Span> theirs = other.withCallers();
    for (int i = 0; i < Math.min(mine.size(), theirs.size()); i++) {
      if (!mine.get(i).equals(theirs.get(i))) {
        return mine.get(i).source.equals(theirs.get(i).source)
            && mine.get(i).start < theirs.get(i).start;
      }
    }
    return false;
  }

  private List<Span> withCallers() {
    List<Span> chain = new ArrayList<>();
    for (Span span = this; span != null; span = span.source.caller()) {
      chain.add(0, span);
    }
    return chain;
  }

  /** The line on which the span starts, counted from 1. */
  public int line() {
    return 1
        + source.linesAbove()
        + (int) source.text().chars().limit(start).filter(c -> c == '\n').count();
  }

  /** The column at which the span starts, counted from 1. */
  public int column() {
    return 1 + source.text().codePointCount(wholeLine().start, start);
  }

  /** The line on which the span starts, without its line break. */
  public Span wholeLine() {
    String text = source.text();
    int lineBreak = text.indexOf('\n', start);
    int lineEnd = lineBreak < 0 ? text.length() : lineBreak;
    boolean carriageReturn = lineEnd > start && text.charAt(lineEnd - 1) == '\r';
    return source.span(text.lastIndexOf('\n', start - 1) + 1, lineEnd - (carriageReturn ? 1 : 0));
  }

  @Override
  public String toString() {
    return source.name() + ":" + line() + ":" + column();
  }

  /**
   * Rejects a statement that contained undecodable bytes. Such bytes are harmless between
   * statements.
   */
  public void requireDecoded() {
    int offset = text().indexOf('\uFFFD');
    if (offset >= 0) {
      int at = start + offset;
      throw Diagnostic.error(ErrorCode.SYNTAX, "this character is not valid UTF-8")
          .at(source.span(at, at + 1))
          .because("the file was saved in another encoding")
          .fix("save it again as UTF-8")
          .toException();
    }
  }
}
