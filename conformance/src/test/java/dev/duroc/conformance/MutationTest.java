package dev.duroc.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.print.ResultPrinter;
import dev.duroc.print.TerminalOutput;
import dev.duroc.session.ScriptExecution;
import dev.duroc.session.Session;
import dev.duroc.session.workspace.HostProcess;
import dev.duroc.session.workspace.SessionOptions;
import dev.duroc.session.workspace.TrustLevel;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Checks and runs damaged copies of the conformance scripts. Each has a folder of its own and a
 * confined session, so none can run a command or leave that folder. {@code -Dmutants} and {@code
 * -Dseed} ask for more, and others.
 */
@Tag("slow")
class MutationTest {
  private static final Path CASES = Path.of("src/test/conformance/pig");
  private static final Pattern TOKEN = Pattern.compile("\\s*(?:'[^'\\n]*'|\\$?\\w+|[=!<>]=|\\S)");
  private static final List<String> ODDITIES =
      List.of(
          " null",
          " *",
          " -1",
          " 0",
          " 2147483648",
          " 1e999",
          " ''",
          " $99",
          " ..",
          " @",
          " ()",
          " {}",
          " []",
          "'",
          "`",
          "\\",
          "\u0000",
          "/*",
          "%declare",
          " group");

  private final Random random = new Random(Long.getLong("seed", 1));

  @Test
  void noMutantMeetsAFaultOrHangs(@TempDir Path scratch) throws IOException {
    List<List<String>> scripts = scripts();
    List<String> faults = new ArrayList<>();
    int mutants = Integer.getInteger("mutants", 600);
    int ran = 0;
    for (int i = 0; i < mutants; i++) {
      String mutant = mutate(pick(scripts), pick(scripts));
      Path folder = Files.createDirectory(scratch.resolve("mutant"));
      PathUtils.copyDirectory(CASES.resolve("data"), folder.resolve("data"));
      List<Diagnostic> said =
          assertTimeoutPreemptively(Duration.ofMinutes(1), () -> run(mutant, folder), mutant);
      said.stream()
          .filter(MutationTest::isFault)
          .limit(1)
          .forEach(fault -> faults.add(mutant + "\n" + fault.render()));
      ran += said.stream().allMatch(Diagnostic::isWarning) ? 1 : 0;
      PathUtils.deleteDirectory(folder);
    }
    assertThat(faults).isEmpty();
    assertThat(ran).as("mutants that ran to their end").isGreaterThan(mutants / 20);
  }

  private static boolean isFault(Diagnostic said) {
    return said.code() == ErrorCode.INTERNAL
        || said.code() == ErrorCode.OUT_OF_MEMORY
        || said.summary().equals("out of stack space");
  }

  private static List<Diagnostic> run(String mutant, Path folder) throws IOException {
    List<Diagnostic> said = new CopyOnWriteArrayList<>();
    Source source = new Source("mutant.pig", mutant);
    HostProcess host = new HostProcess(folder, Map.of(), OutputStream.nullOutputStream());
    try (Session session =
        Session.open(SessionOptions.of(host, folder.toString(), TrustLevel.CONFINED))) {
      said.addAll(session.check(List.of(source)));
      ScriptExecution script = session.start(source, failure -> said.add(failure.diagnostic()));
      ResultPrinter nowhere =
          new ResultPrinter(
              TerminalOutput.none(
                  OutputStream.nullOutputStream(),
                  new PrintStream(OutputStream.nullOutputStream(), true, UTF_8)),
              /* verbose= */ false);
      nowhere.printAll(script, null, true);
    } catch (DurocException e) {
      said.add(e.diagnostic());
    }
    said.forEach(each -> assertThat(each.render()).doesNotContain("\tat "));
    return said;
  }

  private String mutate(List<String> script, List<String> donor) {
    List<String> tokens = new ArrayList<>(script);
    int at = random.nextInt(tokens.size());
    switch (random.nextInt(10)) {
      case 0 -> {
        String text = String.join("", tokens);
        return text.substring(0, random.nextInt(text.length()));
      }
      case 1 -> tokens.remove(at);
      case 2 -> tokens.add(at, pick(donor));
      case 3 -> Collections.swap(tokens, at, random.nextInt(tokens.size()));
      case 4, 5 -> tokens.set(at, pick(ODDITIES));
      default -> {
        // A token of the same kind often still parses, and so reaches the binder and the engine.
        String kind = kindOf(tokens.get(at));
        List<String> alike =
            Stream.concat(
                    script.stream(), donor.stream().filter(token -> !kindOf(token).equals("name")))
                .filter(token -> kindOf(token).equals(kind))
                .toList();
        tokens.set(at, pick(alike));
      }
    }
    return String.join("", tokens);
  }

  private static String kindOf(String token) {
    String text = token.strip();
    if (text.matches("int|long|float|double|boolean|datetime|big(integer|decimal)|\\w+array")) {
      return "type";
    } else if (text.matches("[a-z$]\\w*")) {
      return "name";
    }
    return text.matches("[A-Z]\\w*") ? "word" : text.matches("['\\d].*") ? "constant" : "symbol";
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<List<String>> scripts() throws IOException {
    List<List<String>> scripts = new ArrayList<>();
    try (Stream<Path> files = Files.walk(CASES, 2)) {
      for (Path file :
          files
              .filter(
                  path -> path.toString().endsWith(".pig") && !path.getParent().endsWith("data"))
              .sorted()
              .toList()) {
        scripts.add(
            TOKEN
                .matcher(Files.readString(file).replaceAll("(?m)^--.*", ""))
                .results()
                .map(MatchResult::group)
                .toList());
      }
    }
    return scripts;
  }
}
