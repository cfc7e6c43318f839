package dev.duroc.jdbc.logic;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.ClassPath;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** SQLite's logic tests, through the driver. The README beside this class explains the results. */
@Tag("slow")
class SqlLogicTest {
  /** A sample is drawn from about this many queries, which are those of a third of the files. */
  private static final int POOL = 2_000_000;

  private static final Path REPORT = Path.of("target/sql-logic-failures.tsv");

  @ParameterizedTest
  @ValueSource(strings = {"test/select1.test", "test/select2.test", "test/select3.test"})
  void everyQueryPasses(String file) throws Exception {
    LogicScript script = LogicScript.read(file);
    assertThat(script.queries()).isGreaterThanOrEqualTo(1000);
    // The scripts change nothing once their table is filled, so two connections can share the work.
    FutureTask<List<LogicRunner.Failure>> odd =
        new FutureTask<>(() -> new LogicRunner().run(half(script, 1)));
    new Thread(odd).start();
    assertThat(new LogicRunner().run(half(script, 0))).isEmpty();
    assertThat(odd.get()).isEmpty();
  }

  private static LogicScript half(LogicScript script, int parity) {
    AtomicInteger index = new AtomicInteger();
    return script.sampled(() -> index.getAndIncrement() % 2 == parity);
  }

  /** Takes the files in a seeded order, and each of their queries with the same chance. */
  @Test
  @EnabledIfSystemProperty(named = "sample", matches = "\\d+")
  void nearlyAllOfASamplePass() throws Exception {
    int size = Integer.getInteger("sample");
    Random random = new Random(Long.getLong("seed", 1));
    List<String> files = otherFiles();
    Collections.shuffle(files, random);
    AtomicInteger drawn = new AtomicInteger();
    int failed = 0;
    Files.createDirectories(REPORT.getParent());
    try (PrintWriter report = new PrintWriter(Files.newBufferedWriter(REPORT), true)) {
      for (Iterator<String> file = files.iterator(); drawn.get() < size; ) {
        LogicScript script =
            LogicScript.read(file.next())
                .sampled(
                    () ->
                        drawn.get() < size
                            && random.nextInt(POOL) < size
                            && drawn.incrementAndGet() > 0);
        for (LogicRunner.Failure failure : new LogicRunner().run(script)) {
          report.println(failure);
          failed += failure.query() ? 1 : 0;
        }
        System.out.printf(
            "%d of %d queries have failed, up to %s%n", failed, drawn.get(), script.file());
      }
    }
    assertThat(failed).as("the failures in %s", REPORT).isLessThanOrEqualTo(size / 100);
  }

  private static List<String> otherFiles() throws IOException {
    return new ArrayList<>(
        ClassPath.from(SqlLogicTest.class.getClassLoader()).getResources().stream()
            .map(ClassPath.ResourceInfo::getResourceName)
            .filter(name -> name.matches("test/(?!select[123]\\.).*\\.test"))
            .sorted()
            .toList());
  }
}
