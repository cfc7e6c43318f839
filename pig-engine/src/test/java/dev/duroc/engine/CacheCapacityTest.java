package dev.duroc.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.memory.MemoryBudget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the column cache keeps when it cannot keep everything, as seen by the bytes that scans read.
 */
class CacheCapacityTest {
  private static final int ROWS = 40_000;

  @TempDir static Path directory;

  /** Half of this is for pages and the cache: room for the numbers of three files. */
  private final Engine engine = new Engine(new MemoryBudget(2400 << 10, 2));

  private final Scripts scripts = new Scripts(directory);

  @BeforeAll
  static void writeFiles() throws IOException, InterruptedException {
    Random random = new Random(1);
    for (int file = 0; file < 10; file++) {
      Files.write(
          directory.resolve(file + ".tsv"), random.longs(ROWS).mapToObj(n -> n + "").toList());
    }
    Thread.sleep(100);
  }

  @AfterEach
  void closeEngine() {
    engine.close();
  }

  @Test
  void aCycleThroughTooMuchDataKeepsTheSameFiles() {
    List<Integer> first = cachedInOneCycle();
    List<Integer> second = cachedInOneCycle();

    assertThat(first).isEmpty();
    assertThat(second).startsWith(0).hasSizeLessThan(5);
    assertThat(cachedInOneCycle()).isEqualTo(second);
  }

  @Test
  void aFileThatIsReadMoreOftenDisplacesOthers() {
    cachedInOneCycle();
    IntStream.range(0, 4).forEach(run -> isCached(9));

    assertThat(isCached(9)).isTrue();
  }

  @Test
  void aQueryThatNeedsTheMemoryGetsIt() {
    isCached(0);
    assertThat(isCached(0)).isTrue();

    try (QueryExecution sort =
        scripts.start(engine, "n = LOAD '[12].tsv' AS (n); r = ORDER n BY n; DUMP r;")) {
      assertThat(Scripts.lines(sort, 0)).hasSize(2 * ROWS);
    }

    assertThat(isCached(0)).isFalse();
  }

  private List<Integer> cachedInOneCycle() {
    return IntStream.range(0, 10).filter(this::isCached).boxed().toList();
  }

  /** Scans a file, and returns whether most of it was not read. */
  @CanIgnoreReturnValue
  private boolean isCached(int file) {
    scripts.cachesColumns = true;
    scripts.bytesRead.set(0);
    String script =
        "n = LOAD '%d.tsv' AS (n:long); r = FOREACH (GROUP n ALL) GENERATE COUNT(n.n); DUMP r;";
    try (QueryExecution count = scripts.start(engine, script.formatted(file))) {
      assertThat(Scripts.lines(count, 0)).containsExactly(ROWS + "");
    }
    return scripts.bytesRead.get() < ROWS * 10;
  }
}
