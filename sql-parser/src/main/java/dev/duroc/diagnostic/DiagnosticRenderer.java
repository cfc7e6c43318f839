package dev.duroc.diagnostic;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Formats a {@link Diagnostic} as plain text. */
final class DiagnosticRenderer {
  /**
   * The maximum number of characters of a long line that are shown on each side of the span's
   * start.
   */
  private static final int CONTEXT = 160;

  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\t]]");

  private DiagnosticRenderer() {}

  static String render(Diagnostic diagnostic) {
    List<String> lines = new ArrayList<>();
    String heading = (diagnostic.isWarning() ? "warning: " : "error: ") + diagnostic.summary();
    String cause = diagnostic.cause();
    String margin = "  ";
    if (diagnostic.hasPosition()) {
      Span span = diagnostic.span();
      String number = span.line() + " ";
      margin = " ".repeat(number.length());
      Span excerpt = excerpt(span);
      lines.add(heading + " (" + span + ")");
      lines.add(number + "| " + excerpt.text());
      lines.add(margin + "| " + underline(span, excerpt) + (cause == null ? "" : " " + cause));
    } else {
      lines.add(heading);
      if (cause != null) {
        lines.add(margin + "| " + cause);
      }
    }
    if (diagnostic.fix() != null) {
      for (String advice : diagnostic.fix().lines().toList()) {
        lines.add(margin + "= " + advice);
      }
    }
    for (Span call = diagnostic.span().source().caller();
        call != null;
        call = call.source().caller()) {
      lines.add(margin + "= in the macro that " + call + " calls: " + excerpt(call).text().strip());
    }
    // Messages quote users' data, which must not be able to send control sequences to a terminal.
    return lines.stream().map(line -> CONTROL.matcher(line).replaceAll("?")).collect(joining("\n"));
  }

  private static Span excerpt(Span span) {
    Span line = span.wholeLine();
    return span.source()
        .span(
            Math.max(line.start(), span.start() - CONTEXT),
            Math.min(line.end(), span.start() + CONTEXT));
  }

  private static String underline(Span span, Span excerpt) {
    String text = span.source().text();
    String indent = text.substring(excerpt.start(), span.start()).replaceAll("[^\t]", " ");
    int width = text.codePointCount(span.start(), Math.min(span.end(), excerpt.end()));
    return indent + "^".repeat(Math.max(1, width));
  }
}
