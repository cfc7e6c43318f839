package dev.duroc.diagnostic;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A text as the user wrote it.
 *
 * @param name what messages call it, such as {@code top.pig}
 * @param caller the call of a macro, if the text is being read as that macro's body
 * @param linesAbove how many lines came before it, if it is one piece of a stream
 */
public record Source(String name, String text, @Nullable Span caller, int linesAbove)
    implements Serializable {
  public Source(String name, String text) {
    this(name, text, null, 0);
  }

  /** The same text, read as the body of the macro that {@code call} calls. */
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
