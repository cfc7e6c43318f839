package dev.duroc.session;

import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Source;
import dev.duroc.latin.parse.ScriptReader;
import dev.duroc.latin.preprocess.ScriptParameters;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.runtime.CancellationToken;
import dev.duroc.runtime.Progress;
import dev.duroc.session.grunt.FileCommand;
import dev.duroc.session.grunt.ScriptCall;
import dev.duroc.session.plan.SessionPlanner;
import dev.duroc.session.result.Result;
import dev.duroc.session.result.RowsResult;
import dev.duroc.session.result.TextResult;
import dev.duroc.session.run.PlanRunner;
import dev.duroc.session.run.SessionState;
import dev.duroc.session.store.StoreBatch;
import dev.duroc.session.workspace.SourceReader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A text being run. Call {@link #next} until it returns nothing, and finish with each result before
 * asking for another. An error ends the script, and the STOREs that were waiting never run.
 */
public final class ScriptExecution {

  /** The text itself, or a script that {@code run} or {@code exec} called. */
  record Frame(
      ScriptReader reader,
      SessionPlanner executor,
      ScriptParameters parameters,
      boolean flushesAtEnd) {}

  private final SessionState session;
  private final Source source;
  private final boolean interactive;
  private final CancellationToken cancellation;
  private final StoreBatch stores;
  private final StatementExecutor statements;
  private final Deque<Frame> frames = new ArrayDeque<>();
  private boolean begun;
  private boolean quit;
  private boolean atCommand;

  ScriptExecution(
      SessionState session,
      Source source,
      List<@Nullable String> arguments,
      boolean interactive,
      Consumer<DurocException> reporter) {
    this.session = session;
    this.source = source;
    this.interactive = interactive;
    cancellation = session.closing().branch();
    PlanRunner runner =
        new PlanRunner(session, cancellation, warning -> reporter.accept(warning.toException()));
    stores = new StoreBatch(session, runner, reporter);
    statements = new StatementExecutor(session, this, runner, stores, arguments);
  }

  /** Whether a shell should run {@code text} now, and not wait for another line. */
  public static boolean isComplete(String text) {
    return ScriptReader.isComplete(text);
  }

  /** Runs statements until one has something to show, or the script ends. */
  public Optional<Result> next() {
    return session.inTurn(
        cancellation,
        () -> {
          try {
            return advance();
          } finally {
            session.settle();
          }
        });
  }

  /** How many rows its statements have added to tables, changed or deleted so far. */
  public long changedRows() {
    return statements.changedRows();
  }

  /** Whether there are statements after the one that gave the latest result. */
  public boolean hasMore() {
    return frames.stream().anyMatch(frame -> frame.reader().hasNext());
  }

  /** Stops the script and its results, which then fail. Any thread may call it. */
  public void cancel() {
    cancellation.cancel();
  }

  /** How far the session's running statement has come. Any thread may call it. */
  public Optional<Progress> progress() {
    return session.progress();
  }

  public boolean hasQuit() {
    return quit;
  }

  /** Whether the latest statement was a file command or {@code sh}, which Pig fails differently. */
  public boolean isAtCommand() {
    return atCommand;
  }

  public int finishedStores() {
    return stores.finished();
  }

  public int failedStores() {
    return stores.failed();
  }

  Frame frame() {
    return frames.element();
  }

  /** Goes on with another script, and comes back when that ends. */
  void call(
      Source script, SessionPlanner executor, ScriptParameters parameters, boolean flushesAtEnd) {
    if (frames.size() > ScriptCall.DEEPEST_NESTING) {
      throw ScriptCall.tooDeep(script);
    }
    frames.push(
        new Frame(
            new ScriptReader(script, parameters, executor.macros()),
            executor,
            parameters,
            flushesAtEnd));
  }

  /** Ends the script that is running, which may be one that another called. */
  void quit() {
    quit = frames.size() == 1;
    leave();
  }

  private Optional<Result> advance() {
    if (!begun) {
      begun = true;
      call(source, session.executor(), session.parameters(), /* flushesAtEnd= */ true);
    }
    while (!frames.isEmpty()) {
      cancellation.check();
      atCommand = false;
      if (!frame().reader().hasNext()) {
        leave();
        continue;
      }
      Statement statement = frame().reader().next();
      Optional<Result> result = run(statement);
      if (result.isPresent()) {
        if (result.get() instanceof RowsResult table) {
          table.blame(statement.span());
        }
        return result;
      }
      if ((interactive && frames.size() == 1) || !session.settings().multiQuery()) {
        stores.flush();
      }
    }
    return Optional.empty();
  }

  private Optional<Result> run(Statement statement) {
    SourceReader.requireDecoded(statement.span());
    SessionPlanner executor = frame().executor();
    try {
      if (statement instanceof Statement.Sql) {
        stores.flush();
        return runSql(statement);
      }
      session.notePigLatin();
      session.database().flush();
      if (statement instanceof Statement.Command command && FileCommand.isOne(command)) {
        stores.flush();
        atCommand = true;
        return new FileCommand(command, session.workspace(), cancellation)
            .run()
            .map(shown -> shown instanceof TextResult text ? text.until(cancellation) : shown);
      }
      Optional<Result> result = statements.run(statement);
      executor.remember(statement);
      return result;
    } catch (DurocException e) {
      throw e.orAt(statement.span());
    }
  }

  /** A statement that fails has changed nothing, so it can start again with better guesses. */
  private Optional<Result> runSql(Statement statement) {
    try {
      return statements.run(statement);
    } catch (DurocException e) {
      if (session.learnsFrom(e)) {
        return statements.run(statement);
      }
      throw e;
    }
  }

  private void leave() {
    if (frames.pop().flushesAtEnd()) {
      stores.flush();
    }
  }
}
