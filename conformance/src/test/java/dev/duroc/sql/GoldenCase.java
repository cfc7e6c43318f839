package dev.duroc.sql;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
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
 * --- postgresql        (optional: the SQLSTATE that PostgreSQL ends with; see GoldenAnswersTest)
 * --- output
 * </pre>
 */
public record GoldenCase(String title, Map<String, String> sections) {
  private static final Path SHOP = Path.of("src/test/conformance/sql/shop");
  private static final Pattern SECTION = Pattern.compile("(?ms)^--- ([^\n]*)\n(.*?)(?=^--- |\\z)");

  public static List<GoldenCase> in(String text) {
    return Splitter.onPattern("(?m)^=== ")
        .splitToStream(text)
        .skip(1)
        .map(GoldenCase::parse)
        .toList();
  }

  public String expected() {
    return sections.get("output");
  }

  String actual(Path scratch) throws IOException {
    Path data = writeFiles(scratch) ? scratch : SHOP.toAbsolutePath();
    Outcome outcome = execute(scratch, data);
    return outcome.out() + outcome.errors();
  }

  /** Writes the case's files in a folder, and returns whether it has any. */
  @CanIgnoreReturnValue
  public boolean writeFiles(Path folder) throws IOException {
    List<String> names =
        sections.keySet().stream().filter(name -> name.startsWith("file ")).toList();
    for (String name : names) {
      Path file = folder.resolve(name.substring("file ".length()));
      Files.createDirectories(file.getParent());
      Files.writeString(file, sections.get(name));
    }
    return !names.isEmpty();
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
