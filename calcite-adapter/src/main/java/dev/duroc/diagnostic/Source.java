package dev.duroc.diagnostic;

import java.io.Serializable;

/**
 * A text as the user wrote it.
 *
 * @param name what messages call it, such as {@code top.pig}
 */
public record Source(String name, String text) implements Serializable {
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
