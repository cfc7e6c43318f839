package dev.duroc.print;

import static java.util.stream.Collectors.joining;

import dev.duroc.diagnostic.Diagnostic;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The colours of messages, which are left out where the screen has none. */
enum Paint {
  BOLD("1"),
  FAINT("2"),
  RED("1;31"),
  GREEN("32"),
  YELLOW("1;33"),
  BLUE("1;34");

  private static final Pattern HEADING = Pattern.compile("^(error|warning):(.*)");
  private static final Pattern MARGIN = Pattern.compile("^(\\d+ \\|| +[|=])(\\s*\\^+)?");

  private final String code;

  Paint(String code) {
    this.code = code;
  }

  String on(Screen screen, String text) {
    return screen.isColoured() && !text.isEmpty() ? "\033[" + code + "m" + text + "\033[0m" : text;
  }

  /** Colours a diagnostic as compilers do: its kind and its carets stand out from its margin. */
  static String diagnostic(Screen screen, Diagnostic diagnostic) {
    Paint accent = diagnostic.isWarning() ? YELLOW : RED;
    return diagnostic
        .render()
        .lines()
        .map(line -> paint(screen, line, HEADING, accent, BOLD))
        .map(line -> paint(screen, line, MARGIN, BLUE, accent))
        .collect(joining("\n"));
  }

  private static String paint(
      Screen screen, String line, Pattern parts, Paint first, Paint second) {
    return parts
        .matcher(line)
        .replaceFirst(
            match ->
                Matcher.quoteReplacement(
                    first.on(screen, match.group(1)) + second.on(screen, rest(match))));
  }

  private static String rest(MatchResult match) {
    return match.group().substring(match.end(1));
  }
}
