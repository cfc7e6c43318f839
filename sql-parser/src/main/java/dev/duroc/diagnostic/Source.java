package dev.duroc.diagnostic;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Source text, as the user wrote it.
 *
 * @param name its name in messages, such as {@code top.pig}
 * @param caller the macro call, if the text is being read as that macro's body
 * @param linesAbove the number of lines that precede it, if it is one part of a stream
 */
public record Source(String name, String text, @Nullable Span caller, int linesAbove)
    implements Serializable {
  public Source(String name, String text) {
    this(name, text, null, 0);
  }

  /** Returns the same text as the body of the macro that {@code call} invokes. */
  public Source calledBy(Span call) {
    return new Source(name, text, call, linesAbove);
  }

  /** The characters from {@code start} up to, but not including, {@code end}. */
  public Span span(int start, int end) {
    return new Span(this, start, end);
  }

  public Span whole() {
    return span(0, text.length());
  }

  @Override
  public String toString() {
    return name;
  }
}
