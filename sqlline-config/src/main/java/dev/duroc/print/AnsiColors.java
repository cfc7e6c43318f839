package dev.duroc.print;

import static java.util.stream.Collectors.joining;

import dev.duroc.diagnostic.Diagnostic;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The colours of messages, which are omitted if the terminal does not support colour. */
enum AnsiColors {
  BOLD("1"),
  FAINT("2"),
  RED("1;31"),
  GREEN("32"),
  YELLOW("1;33"),
  BLUE("1;34");

  private static final Pattern HEADING = Pattern.compile("^(error|warning):(.*)");
  private static final Pattern MARGIN = Pattern.compile("^(\\d+ \\|| +[|=])(\\s*\\^+)?");

  private final String code;

  AnsiColors(String code) {
    this.code = code;
  }

  String on(TerminalOutput terminal, String text) {
    return terminal.isColoured() && !text.isEmpty()
        ? "\033[" + code + "m" + text + "\033[0m"
        : text;
  }

  /**
   * Colours a diagnostic as compilers do, so that its severity and its carets stand out from the
   * margin.
   */
  static String diagnostic(TerminalOutput terminal, Diagnostic diagnostic) {
    AnsiColors accent = diagnostic.isWarning() ? YELLOW : RED;
    return diagnostic
        .render()
        .lines()
        .map(line -> paint(terminal, line, HEADING, accent, BOLD))
        .map(line -> paint(terminal, line, MARGIN, BLUE, accent))
        .collect(joining("\n"));
  }

  private static String paint(
      TerminalOutput terminal, String line, Pattern parts, AnsiColors first, AnsiColors second) {
    return parts
        .matcher(line)
        .replaceFirst(
            match ->
                Matcher.quoteReplacement(
                    first.on(terminal, match.group(1)) + second.on(terminal, rest(match))));
  }

  private static String rest(MatchResult match) {
    return match.group().substring(match.end(1));
  }
}
