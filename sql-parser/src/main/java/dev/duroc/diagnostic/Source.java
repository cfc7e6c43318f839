package dev.duroc.diagnostic;

import dev.duroc.dialect.Dialect;
import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Source text, as the user wrote it.
 *
 * @param name its name in messages, such as {@code top.pig}
 * @param caller the macro call, if the text is being read as that macro's body
 * @param linesAbove the number of lines that precede it, if it is one part of a stream
 * @param dialect how its SQL is read. It does not count for equality, so that the spans before and
 *     after a {@code SET dialect} are in one source
 */
public record Source(
    String name, String text, @Nullable Span caller, int linesAbove, Dialect dialect)
    implements Serializable {
  public Source(String name, String text) {
    this(name, text, null, 0);
  }

  public Source(String name, String text, @Nullable Span caller, int linesAbove) {
    this(name, text, caller, linesAbove, Dialect.POSTGRESQL.orHeadingOf(text));
  }

  /** Returns the same text, to be read in a dialect. */
  public Source in(Dialect other) {
    return other == dialect ? this : new Source(name, text, caller, linesAbove, other);
  }

  /** Returns the same text as the body of the macro that {@code call} invokes. */
  public Source calledBy(Span call) {
    return new Source(name, text, call, linesAbove, dialect);
  }

  /** The characters from {@code start} up to, but not including, {@code end}. */
  public Span span(int start, int end) {
    return new Span(this, start, end);
  }

  public Span whole() {
    return span(0, text.length());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Source source
        && linesAbove == source.linesAbove
        && name.equals(source.name)
        && text.equals(source.text)
        && Objects.equals(caller, source.caller);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, text, caller, linesAbove);
  }

  @Override
  public String toString() {
    return name;
  }
}
