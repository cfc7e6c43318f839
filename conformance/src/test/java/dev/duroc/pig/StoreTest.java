package dev.duroc.pig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When STOREs run, what they leave behind, and how the script then ends. */
class StoreTest {
  private static final String PRELUDE =
      """
      good = LOAD 'in/n.txt' AS (n:int);
      dates = LOAD 'in/n.txt' AS (text:chararray);
      bad = FOREACH dates GENERATE ToDate(CONCAT('no date ', text));
      """;

  @TempDir Path directory;

  @BeforeEach
  void writeInput() throws IOException {
    Files.writeString(Files.createDirectory(directory.resolve("in")).resolve("n.txt"), "2\n1\n2\n");
  }

  @Test
  void namesThePartFileAsPigDoes() {
    Outcome outcome =
        run(
            """
            STORE good INTO 'mapped';
            once = DISTINCT good;
            STORE once INTO 'deep/reduced';
            total = FOREACH (GROUP good ALL) GENERATE SUM(good.n) AS n;
            shares = FOREACH good GENERATE n * 100 / total.n;
            STORE shares INTO 'scalar';
            """);
    assertThat(outcome).isEqualTo(new Outcome(0, "", ""));
    assertThat(names("mapped")).containsExactly("_SUCCESS", "part-m-00000");
    assertThat(names("deep/reduced")).containsExactly("_SUCCESS", "part-r-00000");
    assertThat(directory.resolve("scalar/part-m-00000")).hasContent("40\n20\n40");
  }

  @Test
  void aFailureLeavesNothingAndStopsOnlyWhatReadsItsOutput() {
    Outcome outcome =
        run(
            """
            STORE bad INTO 'lost/a';
            both = LOAD '{in,lost/a}';
            STORE both INTO 'partial';
            STORE good INTO 'kept';
            """);
    assertThat(outcome.status()).isEqualTo(3);
    assertThat(outcome.errors())
        .contains("no date 2", "it is made from `lost/a`, whose STORE failed");
    assertThat(names(".")).containsExactly("in", "kept");
  }

  @Test
  void aFailedStoreCanBeMadeGoodLaterInTheScript() {
    Outcome outcome =
        run("STORE bad INTO 'a'; exec; STORE good INTO 'a'; back = LOAD 'a'; STORE back INTO 'b';");
    assertThat(outcome.status()).isEqualTo(3);
    assertThat(names(".")).containsExactly("a", "b", "in");
  }

  @Test
  void endsWithStatus2WhenEveryStoreFails() {
    assertThat(run("STORE bad INTO 'a';").status()).isEqualTo(2);
  }

  @Test
  void stopOnFailureEndsTheScript() {
    Outcome outcome = run("STORE bad INTO 'a'; STORE good INTO 'b'; DUMP good;", "-F");
    assertThat(outcome.status()).isEqualTo(6);
    assertThat(outcome.out()).isEmpty();
    assertThat(names(".")).containsExactly("in");
  }

  @Test
  void anOutputThatExistsStopsEverythingBeforeItRuns() {
    assertThat(run("STORE good INTO 'first';\nSTORE good INTO 'in';"))
        .isEqualTo(
            new Outcome(
                6,
                "",
                """
                error: `in` already exists (-e:5:17)
                5 | STORE good INTO 'in';
                  |                 ^^^^ STORE never overwrites, so nothing was run
                  = choose a new name, or put `rmf in` before this line to delete it
                """));
    assertThat(run("STORE good INTO 'a'; STORE good INTO './a';").errors()).contains("two STOREs");
    assertThat(names(".")).containsExactly("in");
  }

  @Test
  void storesWaitUnlessToldNotTo() {
    assertThat(run("STORE good INTO 'waited'; DUMP absent;").status()).isEqualTo(6);
    assertThat(run("STORE good INTO 'at-once'; DUMP absent;", "-M").status()).isEqualTo(6);
    assertThat(run("STORE good INTO 'before-quit';\nquit\nSTORE good INTO 'after';").status())
        .isZero();
    assertThat(names(".")).containsExactly("at-once", "before-quit", "in");
  }

  @Test
  void aLoadSeesEarlierStoresButNotLaterOnes() {
    run(
        """
        folder = LOAD 'in';
        STORE folder INTO 'in/a';
        STORE folder INTO 'in/b';
        again = LOAD 'in/[ab]/part*';
        STORE again INTO 'both';
        """);
    assertThat(directory.resolve("in/b/part-m-00000")).hasContent("2\n1\n2");
    assertThat(directory.resolve("both/part-m-00000")).hasContent("2\n1\n2\n2\n1\n2");
  }

  @Test
  void sqlSeesWhatTheScriptStored() {
    assertThat(run("STORE good INTO 'kept'; SELECT COUNT(*) + 100 FROM kept;").out())
        .contains("103");
  }

  private Outcome run(String script, String... flags) {
    List<String> arguments = new ArrayList<>(List.of(flags));
    arguments.addAll(List.of("-e", PRELUDE + script));
    return Outcome.of(directory, arguments.toArray(String[]::new));
  }

  private Stream<String> names(String folder) {
    return Stream.of(directory.resolve(folder).toFile().list()).sorted();
  }
}
