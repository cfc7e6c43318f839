package dev.duroc.translate.print;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;

/** Text with places where a line may break. A part stays on one line if it fits there. */
final class PrettyPrinter {
  static final int WIDTH = 100;
  static final int INDENT = 4;

  private enum Style {
    /** Nothing stands between the parts. */
    GLUE,
    /** A space stands between the parts, or a line break where the next would not fit. */
    FILL,
    /** Spaces stand between the parts if all fit, and otherwise line breaks. */
    STACK
  }

  private final Style style;
  private final List<PrettyPrinter> parts;
  private final String flat;

  private PrettyPrinter(Style style, List<PrettyPrinter> parts, String flat) {
    this.style = style;
    this.parts = parts;
    this.flat = flat;
  }

  static PrettyPrinter text(String text) {
    return new PrettyPrinter(Style.GLUE, List.of(), text);
  }

  static PrettyPrinter glue(PrettyPrinter... parts) {
    return of(Style.GLUE, List.of(parts));
  }

  static PrettyPrinter fill(List<PrettyPrinter> parts) {
    return of(Style.FILL, parts);
  }

  static PrettyPrinter stack(List<PrettyPrinter> parts) {
    return of(Style.STACK, parts);
  }

  /** The parts, with a comma after each but the last. */
  static List<PrettyPrinter> commas(List<PrettyPrinter> parts) {
    return IntStream.range(0, parts.size())
        .mapToObj(i -> i < parts.size() - 1 ? parts.get(i).then(",") : parts.get(i))
        .toList();
  }

  PrettyPrinter after(String prefix) {
    return glue(text(prefix), this);
  }

  PrettyPrinter then(String suffix) {
    return glue(this, text(suffix));
  }

  PrettyPrinter parenthesized() {
    return glue(text("("), this, text(")"));
  }

  String flat() {
    return flat;
  }

  /** The lines, the first of them indented by {@code indent}. */
  String render(int indent) {
    StringBuilder out = new StringBuilder(" ".repeat(indent));
    write(out, 0);
    return out.toString();
  }

  private static PrettyPrinter of(Style style, List<PrettyPrinter> parts) {
    return new PrettyPrinter(
        style,
        parts,
        parts.stream().map(PrettyPrinter::flat).collect(joining(style == Style.GLUE ? "" : " ")));
  }

  /** Writes this, leaving room on its last line for {@code trailing} more characters. */
  private void write(StringBuilder out, int trailing) {
    if (parts.isEmpty() || fits(out, trailing)) {
      out.append(flat);
      return;
    }
    String margin = " ".repeat(Math.min(indentation(out) + INDENT, WIDTH / 2));
    for (int i = 0; i < parts.size(); i++) {
      PrettyPrinter part = parts.get(i);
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
