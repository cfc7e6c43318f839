package dev.duroc.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.duroc.algebra.TextOutputFormat;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.memory.MemoryBudget;
import dev.duroc.runtime.ExecutionContext;
import dev.duroc.runtime.Job;
import dev.duroc.runtime.QueryClock;
import dev.duroc.runtime.Stage;
import dev.duroc.runtime.Workers;
import dev.duroc.stage.PlanExecutor;
import dev.duroc.stage.pipeline.StageOutput;
import dev.duroc.value.SqlClock;
import dev.duroc.value.SqlTimeZone;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.commons.lang3.SerializationUtils;
import org.joda.time.DateTimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EngineTest {
  private static final String LOAD = "n = LOAD 'n.tsv' AS (n:int, s:chararray);\n";

  private final Engine engine = new Engine();
  private Scripts scripts;
  @TempDir Path directory;

  @BeforeEach
  void writeFile() throws IOException {
    Files.writeString(directory.resolve("n.tsv"), "1\ta\n2\tb\n3\tc\n");
    scripts = new Scripts(directory);
  }

  @AfterEach
  void closeEngine() {
    engine.close();
  }

  @Test
  void plansThatShareAnAliasReadItsFileOnce() {
    QueryExecution execution =
        scripts.start(
            engine, LOAD + "a = FOREACH n GENERATE n; b = FOREACH n GENERATE s; DUMP a; DUMP b;");

    assertThat(Scripts.lines(execution, 0)).containsExactly("1", "2", "3");
    assertThat(Scripts.lines(execution, 1)).containsExactly("a", "b", "c");
    assertThat(scripts.filesOpened).hasValue(1);
  }

  @Test
  void aPlanThatFailsDoesNotSpoilTheOthers() {
    QueryExecution execution =
        scripts.start(engine, LOAD + "bad = FOREACH n GENERATE ToDate(s); DUMP bad; DUMP n;");

    assertThatThrownBy(() -> Scripts.lines(execution, 0))
        .isInstanceOf(DurocException.class)
        .hasMessageContaining("a.pig:2:26");
    assertThat(Scripts.lines(execution, 1)).containsExactly("1,a", "2,b", "3,c");
  }

  @Test
  void aLimitOfZeroReadsNothing() {
    QueryExecution execution =
        scripts.start(engine, LOAD + "none = LIMIT (ORDER n BY s) 0; DUMP none;");

    assertThat(Scripts.lines(execution, 0)).isEmpty();
    assertThat(scripts.filesOpened).hasValue(0);
  }

  @Test
  void valuesThatBecomeNullGetOneWarningAndUnusedOnesNone() throws IOException {
    Files.writeString(directory.resolve("dirty.tsv"), "1\tx\nn/a\tx\n3\tx\n-\tx\n?\tx\n!\tx\n");
    String script =
        "d = LOAD 'dirty.tsv' AS (pay:int, age:int);\nr = FOREACH (GROUP d ALL) GENERATE d.pay; DUMP r;";

    assertThat(Scripts.lines(scripts.start(engine, script), 0))
        .containsExactly("{(1),(),(3),(),(),()}");
    assertThat(scripts.warnings)
        .map(Diagnostic::render)
        .containsExactly(
            """
            warning: 4 values of `pay` did not fit the type int (a.pig:1:26)
            1 | d = LOAD 'dirty.tsv' AS (pay:int, age:int);
              |                          ^^^^^^^ dirty.tsv:2 `n/a` became null; dirty.tsv:4 `-` became null; dirty.tsv:5 `?` became null; and more
              = declare `pay:chararray` to see the values as they are written""");
  }

  @Test
  void cancellingStopsAnEndlessJobAndItsThreads() throws IOException {
    Files.writeString(directory.resolve("many.tsv"), "1\n".repeat(10_000));
    QueryExecution execution =
        scripts.start(
            engine,
            "a = LOAD 'many.tsv' AS (n); b = LOAD 'many.tsv' AS (n); c = LOAD 'many.tsv' AS (n); r = CROSS a, b, c; DUMP r;");
    ResultIterator rows = execution.rows(0);
    assertThat(rows.next()).hasSize(3);

    execution.cancel();

    assertThatThrownBy(() -> rows.forEachRemaining(row -> {}))
        .hasMessage("error: the statement was cancelled");
    execution.close();
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().equals("duroc-worker"));
  }

  @Test
  void aRowOfTwoThousandFieldsCanBeSorted() throws IOException {
    String row = IntStream.range(0, 2000).mapToObj(Integer::toString).collect(joining(","));
    Files.writeString(directory.resolve("wide.csv"), row + "\n");
    String schema =
        IntStream.range(0, 2000)
            .mapToObj(i -> "f" + i + (i % 2 == 0 ? ":int" : ":chararray"))
            .collect(joining(","));
    String script = "w = LOAD 'wide.csv' USING PigStorage(',') AS (%s); r = ORDER w BY f1; DUMP r;";

    assertThat(Scripts.lines(scripts.start(engine, script.formatted(schema)), 0))
        .containsExactly(row);
  }

  @Test
  void aLongChainOfChoicesDoesNotMultiplyTheCode() {
    String script =
        LOAD + "n = FOREACH n GENERATE (s == 'a' ? n + 1 : n) AS n, s;\n".repeat(250) + "DUMP n;";

    assertThat(Scripts.lines(scripts.start(engine, script), 0))
        .containsExactly("251,a", "2,b", "3,c");
  }

  @Test
  void aStageIsPlainDataThatRunsAfterBeingSerialised() throws IOException {
    List<RelNode> plans =
        scripts.plans(LOAD + "r = FOREACH n GENERATE (long) n * 2, UPPER(s); DUMP r;");
    try (ExecutionContext context =
        new ExecutionContext(
            scripts,
            new QueryClock(DateTimeZone.UTC, SqlClock.now(SqlTimeZone.UTC)),
            new MemoryBudget(1 << 20, 1),
            directory,
            null,
            null,
            Workers.THREADS)) {
      Stage stage;
      try (StageOutput output =
          new PlanExecutor(plans, context)
              .text(plans.get(0), new TextOutputFormat((byte) ';', false, false))) {
        stage = output.stage();
      }

      try (Job job = context.start(SerializationUtils.clone(stage))) {
        assertThat(job.nextChunk()).asString(UTF_8).endsWith("2;A\n4;B\n6;C\n");
      }
    }
  }
}
