package dev.duroc.examples;

import java.util.List;
import java.util.regex.Pattern;

/**
 * A command in a page's {@code console} block, and the output that the page shows for it. A command
 * starts with {@code $}, and goes on while its line ends in a backslash or a quote is open.
 */
record Transcript(String command, String output) {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```console\n(.*?)^```$");
  private static final Pattern COMMAND =
      Pattern.compile(
          "(?ms)^\\$ ((?:[^'\"\\\\\n]++|\\\\.|'[^']*+'|\"(?:[^\"\\\\]++|\\\\.)*+\")++)\n(.*?)(?=^\\$ |\\z)");

  static List<Transcript> in(String page) {
    return BLOCK
        .matcher(page)
        .results()
        .flatMap(block -> COMMAND.matcher(block.group(1)).results())
        .map(match -> new Transcript(match.group(1), match.group(2)))
        .toList();
  }
}
