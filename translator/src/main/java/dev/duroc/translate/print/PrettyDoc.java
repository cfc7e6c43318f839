package dev.duroc.translate.print;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;

/** A piece of text with optional line breaks. A part stays on one line if it fits. */
final class PrettyDoc {
  static final int WIDTH = 100;
  static final int INDENT = 4;

  private enum Style {
    /** The parts are concatenated with no separator. */
    GLUE,
    /** The parts are separated by a space, or by a line break where the next part would not fit. */
    FILL,
    /**
     * The parts are separated by spaces if they all fit on one line, and otherwise by line breaks.
     */
    STACK
  }

  private final Style style;
  private final List<PrettyDoc> parts;
  private final String flat;

  private PrettyDoc(Style style, List<PrettyDoc> parts, String flat) {
    this.style = style;
    this.parts = parts;
    this.flat = flat;
  }

  static PrettyDoc text(String text) {
    return new PrettyDoc(Style.GLUE, List.of(), text);
  }

  static PrettyDoc glue(PrettyDoc... parts) {
    return of(Style.GLUE, List.of(parts));
  }

  static PrettyDoc fill(List<PrettyDoc> parts) {
    return of(Style.FILL, parts);
  }

  static PrettyDoc stack(List<PrettyDoc> parts) {
    return of(Style.STACK, parts);
  }

  /** The parts, with a comma after each but the last. */
  static List<PrettyDoc> commas(List<PrettyDoc> parts) {
    return IntStream.range(0, parts.size())
        .mapToObj(i -> i < parts.size() - 1 ? parts.get(i).append(",") : parts.get(i))
        .toList();
  }

  PrettyDoc prepend(String prefix) {
    return glue(text(prefix), this);
  }

  PrettyDoc append(String suffix) {
    return glue(this, text(suffix));
  }

  PrettyDoc parenthesized() {
    return glue(text("("), this, text(")"));
  }

  String flat() {
    return flat;
  }

  /** Renders the text, with the first line indented by {@code indent}. */
  String render(int indent) {
    StringBuilder out = new StringBuilder(" ".repeat(indent));
    write(out, 0);
    return out.toString();
  }

  private static PrettyDoc of(Style style, List<PrettyDoc> parts) {
    return new PrettyDoc(
        style,
        parts,
        parts.stream().map(PrettyDoc::flat).collect(joining(style == Style.GLUE ? "" : " ")));
  }

  /** Writes the text, leaving room on its last line for {@code trailing} more characters. */
  private void write(StringBuilder out, int trailing) {
    if (parts.isEmpty() || fits(out, trailing)) {
      out.append(flat);
      return;
    }
    String margin = " ".repeat(Math.min(indentation(out) + INDENT, WIDTH / 2));
    for (int i = 0; i < parts.size(); i++) {
      PrettyDoc part = parts.get(i);
      int following =
          style == Style.GLUE ? gluedAfter(i, trailing) : i == parts.size() - 1 ? trailing : 0;
      if (i > 0 && style != Style.GLUE) {
        out.append(style == Style.FILL && part.fits(out, following + 1) ? " " : "\n" + margin);
      }
      part.write(out, following);
    }
  }

  private int gluedAfter(int index, int trailing) {
    return trailing + parts.stream().skip(index + 1L).mapToInt(part -> part.flat.length()).sum();
  }

  private boolean fits(StringBuilder out, int trailing) {
    return out.length() - lineStart(out) + flat.length() + trailing <= WIDTH;
  }

  private static int indentation(StringBuilder out) {
    String line = out.substring(lineStart(out));
    return line.length() - line.stripLeading().length();
  }

  private static int lineStart(StringBuilder out) {
    return out.lastIndexOf("\n") + 1;
  }
}
