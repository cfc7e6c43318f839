package dev.duroc.session.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.duroc.cluster.Cluster;
import dev.duroc.command.ShellCommand;
import dev.duroc.database.Database;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Exceptions;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.engine.Engine;
import dev.duroc.latin.StatementAction;
import dev.duroc.latin.preprocess.ScriptParameters;
import dev.duroc.memory.MemoryBudget;
import dev.duroc.runtime.CancellationToken;
import dev.duroc.runtime.Progress;
import dev.duroc.runtime.Workers;
import dev.duroc.session.plan.ScriptViewPlanner;
import dev.duroc.session.plan.SessionPlanner;
import dev.duroc.session.plan.TranslationCodeResolver;
import dev.duroc.session.result.TableInfo;
import dev.duroc.session.workspace.ExecutionTarget;
import dev.duroc.session.workspace.SessionOptions;
import dev.duroc.session.workspace.Settings;
import dev.duroc.session.workspace.Workspace;
import dev.duroc.sql.Namespace;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.udf.ExecutionPlugins;
import dev.duroc.udf.UserCode;
import dev.duroc.value.InterruptibleCharSequence;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that lasts from one statement of a session to the next, and the turns that threads take at
 * it. Work that plans anything, or changes any of this, goes through {@link #inTurn}.
 */
public final class SessionState implements AutoCloseable {
  private final Workspace workspace;
  private final Settings settings;
  private final Database database;
  private final UserCode userCode;
  private final ScriptViewPlanner scriptViews;
  private final Supplier<SessionPlanner> executor = Suppliers.memoize(this::newPlanner);
  private final ScriptParameters parameters;
  private final CancellationToken closing = new CancellationToken();
  private final ReentrantLock turn = new ReentrantLock();
  private final long memory;
  private final @Nullable Cluster cluster;
  private @Nullable Engine engine;
  private volatile @Nullable Set<Diagnostic> warningsOfFiles;
  private volatile boolean batching;
  private volatile boolean hasRunPigLatin;

  private SessionState(SessionOptions options) {
    memory = options.memory();
    settings = new Settings(options.settings());
    workspace = new Workspace(options, settings);
    userCode = new UserCode(workspace.hosting());
    database =
        new Database(workspace.storage(), workspace.data(), options.data() != null, settings::all);
    scriptViews = new ScriptViewPlanner(workspace, settings, userCode);
    parameters = new ScriptParameters(this::outputOf);
    ExecutionTarget target = options.target();
    cluster = target.isSpark() ? Cluster.spark(target.hasLocalFiles(), workspace.hosting()) : null;
  }

  public static void warmUp() {
    Thread loader = new Thread(CalciteClassPreloader::load, "duroc-warm-up");
    loader.setDaemon(true);
    loader.start();
  }

  public static SessionState open(SessionOptions options) {
    SessionState session = Exceptions.explaining(() -> new SessionState(options));
    try {
      options.parameterFiles().forEach(file -> session.parameters.load(session.readSource(file)));
      options.parameters().forEach(session.parameters::define);
    } catch (RuntimeException e) {
      session.close();
      throw Exceptions.explain(e);
    }
    return session;
  }

  public Source readSource(String path) {
    return workspace.read(FilePath.of(workspace.host().directory()), path);
  }

  public void inBatch(Runnable scripts) {
    runInTurn(
        () -> {
          batching = true;
          try {
            scripts.run();
          } finally {
            batching = false;
            settle();
          }
        });
  }

  public boolean isAsNew() {
    return !hasRunPigLatin && !database.hasTemporaryTables();
  }

  public synchronized Optional<Progress> progress() {
    return engine == null ? Optional.empty() : engine.progress();
  }

  @Override
  public synchronized void close() {
    closing.cancel();
    try (workspace;
        database;
        userCode) {
      if (engine != null) {
        engine.close();
        engine = null;
      }
    }
  }

  public <T extends @Nullable Object> T inTurn(Supplier<T> work) {
    return inTurn(closing, work);
  }

  /** Cancelling ends the wait for the turn, and any regular expression that planning runs. */
  public <T extends @Nullable Object> T inTurn(CancellationToken cancellation, Supplier<T> work) {
    return LargeStackExecutor.run(
        () -> {
          CalciteClassPreloader.load();
          while (!Uninterruptibles.tryLockUninterruptibly(turn, Duration.ofMillis(50))) {
            cancellation.check();
          }
          try {
            InterruptibleCharSequence.checkWith(cancellation::check);
            return work.get();
          } finally {
            turn.unlock();
          }
        });
  }

  public void warnOfFilesOnce() {
    warningsOfFiles = ConcurrentHashMap.newKeySet();
  }

  /** Those that have been given, if no later script is to give them again. */
  Optional<Set<Diagnostic>> warningsOfFiles() {
    return Optional.ofNullable(warningsOfFiles);
  }

  public void notePigLatin() {
    hasRunPigLatin = true;
  }

  public void runInTurn(Runnable work) {
    inTurn(
        () -> {
          work.run();
          return true;
        });
  }

  /** Writes the rows that are waiting, unless more of a batch is to come. */
  public void settle() {
    if (!batching) {
      database.settle();
    }
  }

  public Database database() {
    return database;
  }

  synchronized Engine engine() {
    closing.check();
    if (engine == null) {
      int threads = Runtime.getRuntime().availableProcessors();
      engine = memory == 0 ? new Engine() : new Engine(MemoryBudget.ofGuest(memory, threads));
    }
    return engine;
  }

  /** What is to run the stages of a new run. */
  Workers hire(@Nullable ExecutionPlugins plugins, CancellationToken cancellation) {
    return cluster == null ? Workers.THREADS : cluster.hire(plugins, cancellation);
  }

  /** A planner with no aliases, for {@code exec}. */
  public SessionPlanner newPlanner() {
    return new SessionPlanner(workspace, settings, userCode, userCode, database, scriptViews);
  }

  /** The same, for a translation, which loads none of a user's code. */
  public SessionPlanner newPlannerWithoutCode() {
    return new SessionPlanner(
        workspace,
        settings,
        userCode,
        new TranslationCodeResolver(userCode.harmless()),
        database,
        scriptViews);
  }

  public SessionPlanner executor() {
    return executor.get();
  }

  public ScriptParameters parameters() {
    return parameters;
  }

  public Workspace workspace() {
    return workspace;
  }

  public UserCode userCode() {
    return userCode;
  }

  public List<TableInfo> tables() {
    return TableInfo.in(database.namespace(Namespace.Aliases.NONE, scriptViews));
  }

  public void set(StatementAction.Set setting) {
    String key = setting.key().value();
    String value = setting.value().value();
    workspace.accessControl().admitSetting(key);
    settings.set(key, value);
    workspace.storage().set(key, value);
  }

  /**
   * Whether a statement that failed like this may work, now that its tables will be read in full.
   */
  public boolean learnsFrom(DurocException failure) {
    // A text that is compared with a column of numbers may be in one of its later rows.
    ErrorCode code = failure.diagnostic().code();
    return (code == ErrorCode.WRONG_GUESS || code == ErrorCode.BAD_VALUE)
        && database.doubtGuesses();
  }

  public Settings settings() {
    return settings;
  }

  public CancellationToken closing() {
    return closing;
  }

  private String outputOf(String command, Span span) {
    try (InputStream output =
        ShellCommand.start(command, "a command in backticks", span, workspace.hosting(), closing)) {
      return new String(output.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (DurocException e) {
      throw e.orAt(span);
    }
  }
}
