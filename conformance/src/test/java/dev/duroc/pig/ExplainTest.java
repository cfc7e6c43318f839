package dev.duroc.pig;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code explain.txt} cannot hold: files of many rows, and times. */
class ExplainTest {
  private static final String LOAD = "v = LOAD 'v.txt' AS (n:int, k:int);";

  @TempDir Path folder;

  @BeforeEach
  void write() throws IOException {
    Files.write(
        folder.resolve("v.txt"),
        IntStream.range(0, 50_000).mapToObj(n -> n + "\t" + n % 10).toList());
  }

  @Test
  void illustrateFindsTheOneRowThatPassesAFilter() {
    Outcome outcome =
        Outcome.of(
            folder,
            "run",
            "--format",
            "tsv",
            "-e",
            LOAD + "f = FILTER v BY n == 49998; ILLUSTRATE f;");

    assertThat(Outcome.lines(outcome.out()))
        .containsExactly(
            "step\tfields\trow", "v\tn,k\t(0,0)", "v\tn,k\t(49998,8)", "f\tn,k\t(49998,8)");
  }

  @Test
  void analyzeCountsTheRowsOfEachOperation() throws IOException {
    String script =
        LOAD
            + "f = FILTER v BY k < 3; g = GROUP f BY k; c = FOREACH g GENERATE COUNT(f); EXPLAIN ANALYZE -json c;";

    JsonNode plan = new ObjectMapper().readTree(Outcome.of(folder, "-e", script).out());

    assertThat(plan.findParents("rows"))
        .extracting(operation -> operation.get("step").asText() + " " + operation.get("rows"))
        .startsWith("v 50000", "f 15000", "c 3");
    assertThat(plan.findValues("milliseconds")).hasSize(plan.get("stages").size());
  }
}
