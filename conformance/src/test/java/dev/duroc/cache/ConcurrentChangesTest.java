package dev.duroc.cache;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.FileVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Files change at random between and during the queries of several sessions. Every row of a version
 * of the file holds that version's number, in two columns, so an answer shows which versions it
 * saw.
 */
class ConcurrentChangesTest {
  private static final int ROWS = 100_000;
  private static final String FILE = "t.csv";

  private static final ImmutableList<String> QUERIES =
      ImmutableList.of(
          "SELECT COUNT(*), MIN(a), MAX(a) FROM t",
          "SELECT COUNT(*), MIN(b), MAX(b) FROM t",
          "SELECT COUNT(*), MIN(a), MAX(b) FROM t WHERE a = b");

  @TempDir Path folder;

  /** The answer for each state of the file, which is added before the file is changed. */
  private final List<String> answers = new CopyOnWriteArrayList<>();

  /** The index of the latest state that has been reached. */
  private volatile int reached;

  private final ReadWriteLock inPlace = new ReentrantReadWriteLock(true);
  private volatile boolean done;
  private int version = 100_000;
  private int rows = ROWS;

  @Test
  void eachAnswerIsOfOneVersionAndNeverOfAnOlderOne() throws Exception {
    Random random = new Random(Long.getLong("seed", 1));
    Files.writeString(folder.resolve("schema.sql"), "CREATE TABLE t (a INT, b INT);");
    replace();
    ExecutorService threads = Executors.newFixedThreadPool(2);
    List<Future<Integer>> readers =
        IntStream.range(0, 2)
            .mapToObj(seed -> threads.submit(() -> read(new Random(seed))))
            .toList();
    try (WatchedSession own = new WatchedSession(folder, true)) {
      for (int change = 0; change < Integer.getInteger("changes", 25); change++) {
        change(random.nextInt(5));
        reached = answers.size() - 1;
        if (random.nextBoolean()) {
          WatchedSession.settle(folder);
        }
        assertThat(own.run(QUERIES.get(random.nextInt(QUERIES.size()))))
            .containsExactly(answers.get(reached));
      }
    } finally {
      done = true;
      threads.shutdown();
    }
    for (Future<Integer> reader : readers) {
      assertThat(reader.get()).isPositive();
    }
  }

  @Test
  void aRewriteWithinOneTickOfACoarseClockIsSeen() throws IOException {
    // The clock that this file system shows has whole seconds, and it has no inodes.
    try (WatchedSession session =
        new WatchedSession(
            folder,
            true,
            version -> {
              Instant second = version.modified().truncatedTo(ChronoUnit.SECONDS);
              return new FileVersion("", version.size(), second, second);
            })) {
      for (int n = 1; n <= 9; n++) {
        Files.writeString(
            folder.resolve(FILE), n % 2 == 0 ? "a,b\n" + n + ",0\n" : "b,a\n0," + n + "\n");
        assertThat(session.run("SELECT SUM(a) FROM t")).containsExactly("[" + n + "]");
      }
    }
  }

  /** Returns how many answers there were. A query may also fail, saying that the file changed. */
  private int read(Random random) {
    int answered = 0;
    try (WatchedSession session = new WatchedSession(folder, true)) {
      while (!done) {
        int oldest = reached;
        List<String> lines;
        inPlace.readLock().lock();
        try {
          lines = session.run(QUERIES.get(random.nextInt(QUERIES.size())));
        } finally {
          inPlace.readLock().unlock();
        }
        if (!lines.get(0).matches("(?s)error: .*(changed|no file).*")) {
          List<String> states = List.copyOf(answers);
          assertThat(states.subList(oldest, states.size())).containsAll(lines);
          answered++;
        }
      }
    }
    return answered;
  }

  private void change(int kind) throws IOException {
    Path file = folder.resolve(FILE);
    switch (kind) {
      case 0 -> replace();
      case 1 -> {
        Files.delete(file);
        replace();
      }
      case 2 -> {
        rows++;
        Files.writeString(file, nextState(1), StandardOpenOption.APPEND);
      }
      case 3 -> {
        // In place, a file passes through mixed states, so no query runs meanwhile.
        inPlace.writeLock().lock();
        try {
          version++;
          FileTime time = Files.getLastModifiedTime(file);
          Files.writeString(file, nextState(rows), StandardOpenOption.WRITE);
          Files.setLastModifiedTime(file, time);
        } finally {
          inPlace.writeLock().unlock();
        }
      }
      default -> {
        // The same size and the same time of modification, as after `cp -p`.
        FileTime time = Files.getLastModifiedTime(file);
        replace();
        Files.setLastModifiedTime(file, time);
      }
    }
  }

  private void replace() throws IOException {
    version++;
    Path staged = Files.writeString(folder.resolve(".next"), nextState(rows));
    Files.move(staged, folder.resolve(FILE), StandardCopyOption.ATOMIC_MOVE);
  }

  private String nextState(int lines) {
    answers.add(List.of(rows, version, version).toString());
    return (version + "," + version + "\n").repeat(lines);
  }
}
