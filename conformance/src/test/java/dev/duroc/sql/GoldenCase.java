package dev.duroc.sql;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * One case of a golden file: files to write, a command with its SQL, and all that it prints.
 *
 * <pre>
 * === what the case shows
 * --- file t.csv        (any number; with none, the tables are those of the shop)
 * --- flags             (optional)
 * --- run               (or translate)
 * --- output
 * </pre>
 */
record GoldenCase(String title, Map<String, String> sections) {
  private static final Path SHOP = Path.of("src/test/conformance/sql/shop");
  private static final Pattern SECTION = Pattern.compile("(?ms)^--- ([^\n]*)\n(.*?)(?=^--- |\\z)");

  static List<GoldenCase> in(String text) {
    return Splitter.onPattern("(?m)^=== ")
        .splitToStream(text)
        .skip(1)
        .map(GoldenCase::parse)
        .toList();
  }

  String expected() {
    return sections.get("output");
  }

  String actual(Path scratch) throws IOException {
    Path data = SHOP.toAbsolutePath();
    for (Map.Entry<String, String> section : sections.entrySet()) {
      if (section.getKey().startsWith("file ")) {
        data = scratch;
        Path file = scratch.resolve(section.getKey().substring("file ".length()));
        Files.createDirectories(file.getParent());
        Files.writeString(file, section.getValue());
      }
    }
    Outcome outcome = execute(scratch, data);
    return outcome.out() + outcome.errors();
  }

  /** The case's text, with this output in place of the one that it has. */
  String with(String output) {
    Map<String, String> rewritten = new LinkedHashMap<>(sections);
    rewritten.put("output", output);
    return rewritten.entrySet().stream()
        .map(section -> "--- " + section.getKey() + "\n" + section.getValue())
        .collect(joining("", "=== " + title + "\n", ""));
  }

  private Outcome execute(Path scratch, Path data) throws IOException {
    String command = sections.containsKey("translate") ? "translate" : "run";
    Files.writeString(scratch.resolve("a.sql"), sections.get(command));
    List<String> arguments = new ArrayList<>(List.of(command, "--data", data.toString(), "a.sql"));
    String flags =
        (command.equals("run") ? "--format csv " : "") + sections.getOrDefault("flags", "");
    arguments.addAll(Splitter.onPattern("\\s+").omitEmptyStrings().splitToList(flags));
    return Outcome.of(scratch, arguments.toArray(String[]::new));
  }

  private static GoldenCase parse(String text) {
    Map<String, String> sections = new LinkedHashMap<>();
    SECTION
        .matcher(text)
        .results()
        .forEach(section -> sections.put(section.group(1), section.group(2)));
    return new GoldenCase(text.substring(0, text.indexOf('\n')), sections);
  }
}
