package dev.duroc.latin.preprocess;

import static java.util.Objects.requireNonNull;

import dev.duroc.diagnostic.Span;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Part of a script after parameter substitution, with a mapping back to the original source
 * positions.
 */
public final class SubstitutedText {
  /**
   * The text from {@code start} onwards comes from {@code origin}, either verbatim or as its
   * substituted value.
   */
  private record Segment(int start, Span origin, boolean verbatim) {}

  private final String text;
  private final NavigableMap<Integer, Segment> segments;

  private SubstitutedText(String text, NavigableMap<Integer, Segment> segments) {
    this.text = text;
    this.segments = segments;
  }

  /** The text of {@code span} with nothing replaced. */
  public static SubstitutedText verbatim(Span span) {
    return new Builder().copy(span).build();
  }

  public String text() {
    return text;
  }

  /** The source span that produced the characters of {@link #text} in {@code [start, end)}. */
  public Span span(int start, int end) {
    Segment first = segmentAt(start);
    int from = first.origin.start() + (first.verbatim ? start - first.start : 0);
    if (start == end) {
      return first.origin.source().span(from, from);
    }
    Segment last = segmentAt(end - 1);
    int to = last.verbatim ? last.origin.start() + end - last.start : last.origin.end();
    return first.origin.source().span(from, to);
  }

  private Segment segmentAt(int offset) {
    return requireNonNull(segments.floorEntry(offset)).getValue();
  }

  static final class Builder {
    private final StringBuilder text = new StringBuilder();
    private final NavigableMap<Integer, Segment> segments = new TreeMap<>();

    Builder copy(Span origin) {
      segments.put(text.length(), new Segment(text.length(), origin, true));
      text.append(origin.text());
      return this;
    }

    void replace(Span origin, String value) {
      segments.put(text.length(), new Segment(text.length(), origin, false));
      text.append(value);
    }

    SubstitutedText build() {
      return new SubstitutedText(text.toString(), segments);
    }
  }
}
