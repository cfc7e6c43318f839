package dev.duroc.conformance;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** A script, with Apache Pig's output beside it. */
record PigCase(Path script) implements Case {
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|\\S+");

  @Override
  public String name() {
    return "pig/" + script.getParent().getFileName() + "/" + PathUtils.getBaseName(script);
  }

  /** Gives the script to the shell, as its input. */
  Outcome type(Path scratch) throws IOException {
    List<String> flags = prepare(scratch, Site.HERE);
    // `-e run` calls the script, and would leave no shell to type into.
    flags.removeAll(List.of("-e", "run"));
    return Outcome.withInput(Files.readString(script), scratch, flags.toArray(String[]::new));
  }

  /** Lays out the case's files, and returns its flags. */
  private List<String> prepare(Path scratch, Site site) throws IOException {
    PathUtils.copyDirectory(script.getParent().resolveSibling("data"), scratch.resolve("data"));
    Files.copy(script, scratch.resolve("script.pig"));
    if (Files.readString(script).contains("udfs.jar")) {
      Files.copy(UserJar.examples(), scratch.resolve("udfs.jar"));
    }
    List<String> arguments = new ArrayList<>(site.flags(scratch));
    arguments.addAll(directives().getOrDefault("args", List.of()));
    return arguments;
  }

  @Override
  public Outcome run(Path scratch, Site site) throws IOException {
    List<String> arguments = prepare(scratch, site);
    arguments.add("script.pig");
    if (!directives().containsKey("fails")) {
      // Pig ran this script, so a check must not say that it would not.
      String checked =
          Outcome.of(
                  scratch,
                  Stream.concat(Stream.of("-c"), arguments.stream()).toArray(String[]::new))
              .errors();
      if (checked.contains("Pig would refuse")
          || (checked.contains("error: ") && !checked.contains("not yet supported"))) {
        return new Outcome(1, "", checked);
      }
    }
    return Outcome.of(scratch, arguments.toArray(String[]::new));
  }

  @Override
  public Optional<String> problem(Outcome outcome) throws IOException {
    Map<String, List<String>> directives = directives();
    if (directives.containsKey("fails")) {
      return outcome.status() == 0
          ? Optional.of("should have failed")
          : absent(
              directives.get("fails"), outcome.errors(), word -> word.toLowerCase(Locale.ROOT));
    } else if (outcome.status() != 0) {
      return Optional.of(outcome.errors());
    } else if (directives.containsKey("prints")) {
      return absent(directives.get("prints"), outcome.out(), word -> word);
    }
    boolean orderedBags = directives.containsKey("ordered-bags");
    Function<String, List<String>> lines =
        text -> Lists.transform(Outcome.lines(text), line -> PigLines.canonical(line, orderedBags));
    Path expected = script.resolveSibling(PathUtils.getBaseName(script) + ".out");
    return Differences.between(
        lines.apply(Files.readString(expected)),
        lines.apply(outcome.out()),
        directives.containsKey("ordered"),
        PigLines::same);
  }

  private static Optional<String> absent(
      List<String> words, String text, UnaryOperator<String> fold) {
    return words.stream()
        .filter(word -> !fold.apply(text).contains(fold.apply(word)))
        .map(word -> "does not mention " + word + ": " + text)
        .findFirst();
  }

  Map<String, List<String>> directives() throws IOException {
    Map<String, List<String>> directives = new HashMap<>();
    for (String line :
        Files.readString(script).lines().takeWhile(l -> l.startsWith("--")).toList()) {
      List<String> parts = Splitter.on(':').limit(2).trimResults().splitToList(line.substring(2));
      directives.put(
          parts.get(0),
          WORD.matcher(Iterables.get(parts, 1, ""))
              .results()
              .map(word -> requireNonNullElse(word.group(1), word.group()))
              .toList());
    }
    return directives;
  }
}
