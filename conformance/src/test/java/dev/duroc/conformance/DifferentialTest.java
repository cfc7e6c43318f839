package dev.duroc.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.duroc.cli.Outcome;
import dev.duroc.generator.RandomScript;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs random scripts on Duroc and on Apache Pig. {@code src/test/differential} has a README. */
@Tag("slow")
class DifferentialTest {
  private static final Path RESULTS = Path.of("target/differential").toAbsolutePath();

  @Test
  void randomScriptsGivePigsResults(@TempDir Path scratch) throws Exception {
    int first = Integer.getInteger("seed", 1);
    int count = Integer.getInteger("scripts", 100);
    List<RandomScript> trials =
        IntStream.range(first, first + count).mapToObj(RandomScript::of).toList();
    List<Path> folders = new ArrayList<>();
    for (RandomScript script : trials) {
      folders.add(script.writeTo(folder(script)));
    }
    ApachePig.run(folders, scratch);

    List<String> differences = new ArrayList<>();
    for (RandomScript script : trials) {
      difference(script, scratch).ifPresent(text -> differences.add(folder(script) + ": " + text));
    }
    long answered = folders.stream().filter(f -> Files.exists(f.resolve("pig.out"))).count();
    System.out.printf(
        "%d scripts: Pig ran %d and failed on %d; %d differ%n",
        count, answered, count - answered, differences.size());
    Files.write(RESULTS.resolve("differences.txt"), differences);
    assertThat(differences).isEmpty();
    assertThat(answered).as("scripts that Pig ran").isGreaterThanOrEqualTo(count * 9L / 10);
  }

  private static Path folder(RandomScript script) {
    return RESULTS.resolve(script.seed() + "-" + script.fingerprint());
  }

  /** Where Pig fails, Duroc may answer or refuse, but not break. */
  private static Optional<String> difference(RandomScript script, Path scratch) throws IOException {
    Path directory = script.writeTo(Files.createTempDirectory(scratch, "trial"));
    Outcome outcome = Outcome.of(directory, "-x", "local", "script.pig");
    Files.writeString(folder(script).resolve("duroc.out"), outcome.out() + outcome.errors());
    Path expected = folder(script).resolve("pig.out");
    boolean pigRan = Files.exists(expected);
    if (outcome.errors().contains("internal error") || (pigRan && outcome.status() != 0)) {
      return outcome
          .errors()
          .lines()
          .filter(line -> line.contains("error"))
          .findFirst()
          .or(() -> Optional.of("failed"));
    }
    return pigRan
        ? Differences.between(
            lines(Files.readString(expected)),
            lines(outcome.out()),
            script.ordered(),
            PigLines::same)
        : Optional.empty();
  }

  private static List<String> lines(String output) {
    return Lists.transform(
        Outcome.lines(output), line -> PigLines.canonical(line, /* orderedBags= */ false));
  }
}
