package dev.duroc.session.translate;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.FileLocation;
import dev.duroc.compare.ReferenceRows;
import dev.duroc.database.QueryInputs;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Exceptions;
import dev.duroc.diagnostic.Source;
import dev.duroc.engine.QueryExecution;
import dev.duroc.latin.StatementAction;
import dev.duroc.latin.parse.ScriptReader;
import dev.duroc.latin.preprocess.ScriptParameters;
import dev.duroc.runtime.CancellationToken;
import dev.duroc.session.plan.SessionPlanner;
import dev.duroc.session.run.PlanRunner;
import dev.duroc.session.run.SessionState;
import dev.duroc.storage.fs.InputFile;
import dev.duroc.storage.fs.InputFiles;
import dev.duroc.translate.pig.TrialRunner;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.Util;

/** Runs the trials of a textbook translation on the session's engine. They write nothing. */
final class EngineTrialRunner implements TrialRunner {
  private static final Duration TIME_LIMIT = Duration.ofSeconds(20);

  private final SessionState session;
  private boolean typesChanged;

  EngineTrialRunner(SessionState session) {
    this.session = session;
  }

  /** Whether a trial met a row that made the session infer a table's types again. */
  boolean typesChanged() {
    return typesChanged;
  }

  @Override
  public Rows ofQuery(RelNode plan, Map<String, byte[]> unwritten) {

    ReferenceRows expected;
    try {
      expected = inTime(unwritten, engine -> ReferenceRows.of(plan, engine));
    } catch (DurocException e) {
      typesChanged |= session.prepareRetry(e);
      throw e;
    }
    return script -> {
      try {
        return inTime(unwritten, engine -> expected.areGivenBy(planOf(script), engine));
      } catch (DurocException e) {
        if (Set.of(ErrorCode.CANCELLED, ErrorCode.LIMIT_EXCEEDED).contains(e.diagnostic().code())) {
          throw e;
        }
        return false;
      }
    };
  }

  @Override
  public Rows ofScript(String script, Map<String, byte[]> unwritten) {
    return ofQuery(planOf(script), unwritten);
  }

  /** The plan of a script's DUMP. Its SETs are skipped, since they would outlast the trial. */
  private RelNode planOf(String script) {
    SessionPlanner planner = session.newPlanner();
    ScriptReader reader =
        new ScriptReader(
            new Source("translation", script), new ScriptParameters((command, span) -> ""));
    while (true) {
      if (planner.interpret(reader.next(), warning -> {}) instanceof StatementAction.Dump dump) {
        return dump.relation().plan();
      }
    }
  }

  private <T> T inTime(
      Map<String, byte[]> unwritten, Function<Function<RelNode, QueryExecution>, T> work) {
    CancellationToken cancellation = session.closeToken().newChild();
    PlanRunner runner = new PlanRunner(session, cancellation, warning -> {});
    CompletableFuture<Void> timeout =
        CompletableFuture.runAsync(
            cancellation::cancel,
            CompletableFuture.delayedExecutor(TIME_LIMIT.toSeconds(), TimeUnit.SECONDS));
    List<QueryInputs> opened = new ArrayList<>();
    try {
      return Exceptions.explaining(
          () ->
              work.apply(
                  plan -> {
                    opened.add(session.database().inputs(List.of(plan)));
                    return runner.startLocally(
                        List.of(plan), new Files(Util.last(opened), unwritten));
                  }));
    } catch (DurocException e) {
      session.closeToken().check();
      if (e.diagnostic().code() == ErrorCode.CANCELLED) {
        throw Diagnostic.error(
                ErrorCode.LIMIT_EXCEEDED, "it takes more than " + TIME_LIMIT.toSeconds() + " s")
            .toException();
      }
      throw e;
    } finally {
      timeout.cancel(false);
      opened.forEach(QueryInputs::close);
    }
  }

  /** The session's files, and those that exist only in memory. */
  private record Files(InputFiles real, Map<String, byte[]> unwritten) implements InputFiles {
    private static final URI IN_MEMORY = URI.create("memory:/file");

    @Override
    public List<InputFile> list(FileLocation location) {
      byte[] content = unwritten.get(location.path());
      return content == null
          ? real.list(location)
          : List.of(
              new InputFile(IN_MEMORY, location.path(), content.length, true, location.span()));
    }

    @Override
    public InputStream open(InputFile file, long offset) throws IOException {
      if (!file.uri().equals(IN_MEMORY)) {
        return real.open(file, offset);
      }
      byte[] content = requireNonNull(unwritten.get(file.name()));
      return new ByteArrayInputStream(content, (int) offset, content.length);
    }
  }
}
