package dev.duroc.session.grading;

import dev.duroc.algebra.FileScan;
import dev.duroc.catalog.SchemaFile;
import dev.duroc.compare.ComparedPlan;
import dev.duroc.compare.ComparisonResult;
import dev.duroc.compare.EquivalenceChecker;
import dev.duroc.compare.InputPathMatcher;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.runtime.CancellationToken;
import dev.duroc.session.plan.SessionPlanner;
import dev.duroc.session.run.PlanRunner;
import dev.duroc.session.run.SessionState;
import dev.duroc.session.workspace.SessionOptions;
import dev.duroc.session.workspace.TrustLevel;
import dev.duroc.storage.fs.FilePath;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;

/**
 * Compares answers with one expected script or query. Each answer gets a session of its own, which
 * can read the files of the tables and nothing else, and which is closed when its time is up.
 */
public final class Grader {
  /** What each query of an answer may hold in memory before it spills. */
  private static final long ANSWER_MEMORY = 64 << 20;

  private final SessionState session;
  private final SessionOptions options;
  private final RelNode expected;
  private final Map<FileScan, dev.duroc.catalog.Table> tables = new LinkedHashMap<>();

  /** Reads the expected text in a session that was opened with {@code options}. */
  public Grader(SessionState session, SessionOptions options, Source expected) {
    this.session = session;
    this.options = options;
    this.expected = session.inTurn(() -> SubmissionPlanner.planOf(expected, session));
    this.tables.putAll(session.inTurn(this::readableTables));
  }

  /** A file that is no good as a table matters only to a side that reads it, which then says so. */
  private Map<FileScan, dev.duroc.catalog.Table> readableTables() {
    Map<FileScan, dev.duroc.catalog.Table> found = new LinkedHashMap<>();
    SessionPlanner executor = session.newPlanner();
    for (String name : executor.sql().namespace().tableNames()) {
      try {
        found.putAll(executor.sql().table(name, Span.NOWHERE).tables());
      } catch (DurocException e) {
        session.closing().check();
      }
    }
    return found;
  }

  /** Never fails because of the answer, which is not even read unless by this. */
  public Verdict mark(String name, Supplier<Source> answer, Duration limit, long seed) {
    SessionOptions confined = options.limitedTo(TrustLevel.READ_ONLY, ANSWER_MEMORY);
    CompletableFuture<Boolean> inTime = new CompletableFuture<>();
    try (SessionState own = SessionState.open(confined)) {
      CompletableFuture<Void> alarm =
          inTime
              .completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS)
              .thenRun(own::close);
      try {
        own.workspace().accessControl().narrowTo(files());
        return new Verdict(name, own.inTurn(() -> compare(answer.get(), own, seed)), null);
      } finally {
        inTime.complete(true);
        alarm.join();
      }
    } catch (DurocException e) {
      return new Verdict(name, null, inTime.getNow(true) ? e.diagnostic() : tooSlow(limit));
    }
  }

  private ComparisonResult compare(Source answer, SessionState own, long seed) {
    return EquivalenceChecker.of(
        side(expected, session, own.closing()),
        side(
            InputPathMatcher.resolve(SubmissionPlanner.planOf(answer, own), tables.keySet()),
            own,
            own.closing()),
        tables,
        seed);
  }

  private static ComparedPlan side(RelNode plan, SessionState owner, CancellationToken timeUp) {
    PlanRunner runner = new PlanRunner(owner, timeUp, warning -> {});
    return new ComparedPlan(
        plan,
        owner.workspace().storage(),
        (plans, files) -> runner.startHere(plans, List.of(), files));
  }

  private Set<FilePath> files() {
    Set<FilePath> files = new HashSet<>(Set.of(session.workspace().data().child(SchemaFile.NAME)));
    for (FileScan scan : tables.keySet()) {
      session
          .workspace()
          .storage()
          .list(scan.location())
          .forEach(file -> files.add(FilePath.of(file.uri())));
    }
    return files;
  }

  private static Diagnostic tooSlow(Duration limit) {
    return Diagnostic.error(
            ErrorCode.LIMIT_EXCEEDED, "it took more than " + limit.toSeconds() + " s")
        .fix("look for a CROSS that was not meant, or allow more with `--time-limit`");
  }
}
