package dev.duroc.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.duroc.catalog.Catalog;
import dev.duroc.cluster.Cluster;
import dev.duroc.command.ShellCommand;
import dev.duroc.database.Database;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.engine.Engine;
import dev.duroc.latin.preprocess.Parameters;
import dev.duroc.memory.MemoryBudget;
import dev.duroc.runtime.Cancellation;
import dev.duroc.runtime.Progress;
import dev.duroc.runtime.Workers;
import dev.duroc.sql.Namespace;
import dev.duroc.storage.FilePath;
import dev.duroc.translate.pig.PigScript;
import dev.duroc.udf.RunPlugins;
import dev.duroc.udf.UserCode;
import dev.duroc.value.WatchedText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One user's conversation with Duroc: a data directory, aliases, parameters and settings. Threads
 * may share it. Its statements then take turns, while their results stream side by side.
 *
 * <p>Every method that fails throws a {@link DurocException}.
 */
public final class Session implements AutoCloseable {
  /** The one schema, which holds every table. */
  public static final String SCHEMA = Catalog.SCHEMA;

  private final Workspace workspace;
  private final Settings settings;
  private final Database database;
  private final UserCode userCode;
  private final ScriptViews scriptViews;
  private final Supplier<Planner> planner = Suppliers.memoize(this::newPlanner);
  private final Parameters parameters;
  private final Cancellation closing = new Cancellation();
  private final ReentrantLock turn = new ReentrantLock();
  private final long memory;
  private final @Nullable Cluster cluster;
  private @Nullable Engine engine;
  private volatile boolean batching;
  private volatile boolean hasRunPigLatin;

  private Session(SessionOptions options) {
    memory = options.memory();
    settings = new Settings(options.settings());
    workspace = new Workspace(options, settings);
    userCode = new UserCode(workspace.hosting());
    database =
        new Database(workspace.storage(), workspace.data(), options.data() != null, settings::all);
    scriptViews = new ScriptViews(workspace, settings, userCode);
    parameters = new Parameters(this::outputOf);
    Placement placement = options.placement();
    cluster =
        placement.isSpark() ? Cluster.spark(placement.hasLocalFiles(), workspace.hosting()) : null;
  }

  /** Starts to load Calcite in the background, for a program that is about to need a session. */
  public static void warmUp() {
    Thread loader = new Thread(CalciteClasses::load, "duroc-warm-up");
    loader.setDaemon(true);
    loader.start();
  }

  public static Session open(SessionOptions options) {
    Session session = Faults.explaining(() -> new Session(options));
    try {
      options.parameterFiles().forEach(file -> session.parameters.load(session.readSource(file)));
      options.parameters().forEach(session.parameters::define);
    } catch (RuntimeException e) {
      session.close();
      throw Faults.explain(e);
    }
    return session;
  }

  /**
   * Starts a script, whose STOREs wait to run together as Pig's do. Nothing runs until {@link
   * Script#next} is called.
   *
   * @param reporter is told of warnings, and of each STORE that fails without ending the script
   */
  public Script start(Source source, Consumer<DurocException> reporter) {
    return start(source, List.of(), reporter);
  }

  /**
   * Starts a script whose SQL has {@code ?} in it.
   *
   * @param arguments the value of each, written as it would be in a table's file
   */
  public Script start(
      Source source, List<@Nullable String> arguments, Consumer<DurocException> reporter) {
    return new Script(this, source, arguments, /* interactive= */ false, reporter);
  }

  /** Starts what someone typed, in which each STORE runs at once. */
  public Script startInteractive(Source source, Consumer<DurocException> reporter) {
    return new Script(this, source, List.of(), /* interactive= */ true, reporter);
  }

  /** Reads a file that the user named on the command line, so not in the data directory. */
  public Source readSource(String path) {
    return workspace.read(FilePath.of(workspace.host().directory()), path);
  }

  /** The same, for a file that need not exist. */
  public Optional<Source> findSource(String path) {
    return workspace
        .storage()
        .find(FilePath.of(workspace.host().directory()).resolve(path))
        .filter(entry -> !entry.isDirectory())
        .map(entry -> readSource(path));
  }

  /**
   * All that is wrong or unsupported in some scripts, and all that Pig would refuse, found without
   * running them. Their SETs and REGISTERs do take effect.
   */
  public List<Diagnostic> check(List<Source> scripts) {
    return inTurn(
        () -> {
          Rehearsal rehearsal = new Rehearsal(this, newPlanner());
          Parameters guessing = parameters.forRehearsal(rehearsal::report);
          scripts.forEach(script -> rehearsal.walk(script, guessing));
          return rehearsal.findings();
        });
  }

  /** Writes the files of Pig's dry run beside the last script, and returns their names. */
  public List<String> dryRun(List<Source> scripts) {
    return inTurn(() -> new DryRun().write(scripts, this));
  }

  /** What can be told of a text without running any of it. */
  public Shape shapeOf(Source source) {
    return inTurn(() -> planner().shapeOf(source));
  }

  /** Turns SQL into Pig Latin, or Pig Latin into SQL. It changes no file and runs nothing. */
  public String translate(
      Source source, TranslationOptions options, Consumer<Diagnostic> warnings) {
    return inTurn(() -> new Translations(this, warnings).ofScript(source, options));
  }

  /** The same for SQL alone, and with the clauses that each statement of the script comes from. */
  public PigScript translateQueries(Source source, Consumer<Diagnostic> warnings) {
    return inTurn(() -> new Translations(this, warnings).ofQueries(source));
  }

  public List<Listed> tables() {
    return inTurn(() -> Listed.in(database.namespace(Namespace.Aliases.NONE, scriptViews)));
  }

  /** Runs scripts with no other thread's in between, and writes the rows that they add together. */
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

  /** Whether a new session would do as well: no alias, setting or temporary table would be lost. */
  public boolean isAsNew() {
    return !hasRunPigLatin && !database.hasTemporaryTables();
  }

  /** What the statement COMMIT does. */
  public void commit() {
    runInTurn(database::commit);
  }

  /** What the statement ROLLBACK does: it fails if there is anything to undo. */
  public void rollback() {
    runInTurn(database::rollback);
  }

  public List<Column> columnsOf(String table) {
    return inTurn(() -> planner().columnsOf(table));
  }

  /** How far the running statement has come. Any thread may call it. */
  public synchronized Optional<Progress> progress() {
    return engine == null ? Optional.empty() : engine.progress();
  }

  /** Stops all that is running, and removes what was half written. Any thread may call it. */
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

  <T extends @Nullable Object> T inTurn(Supplier<T> work) {
    return inTurn(closing, work);
  }

  /** Cancelling ends the wait for the turn, and any regular expression that planning runs. */
  <T extends @Nullable Object> T inTurn(Cancellation cancellation, Supplier<T> work) {
    return DeepStack.run(
        () -> {
          CalciteClasses.load();
          while (!Uninterruptibles.tryLockUninterruptibly(turn, Duration.ofMillis(50))) {
            cancellation.check();
          }
          try {
            WatchedText.checkWith(cancellation::check);
            return work.get();
          } finally {
            turn.unlock();
          }
        });
  }

  void notePigLatin() {
    hasRunPigLatin = true;
  }

  private void runInTurn(Runnable work) {
    inTurn(
        () -> {
          work.run();
          return true;
        });
  }

  /** Writes the rows that are waiting, unless more of a batch is to come. */
  void settle() {
    if (!batching) {
      database.settle();
    }
  }

  Database database() {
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
  Workers hire(@Nullable RunPlugins plugins) {
    return cluster == null ? Workers.THREADS : cluster.hire(plugins);
  }

  /** A planner with no aliases, for {@code exec}. */
  Planner newPlanner() {
    return new Planner(workspace, settings, userCode, userCode, database, scriptViews);
  }

  /** The same, for a translation, which loads none of a user's code. */
  Planner newPlannerWithoutCode() {
    return new Planner(
        workspace,
        settings,
        userCode,
        new CodeForTranslation(userCode.harmless()),
        database,
        scriptViews);
  }

  Planner planner() {
    return planner.get();
  }

  Parameters parameters() {
    return parameters;
  }

  Workspace workspace() {
    return workspace;
  }

  UserCode userCode() {
    return userCode;
  }

  void set(String key, String value) {
    workspace.gate().admitSetting(key);
    settings.set(key, value);
    workspace.storage().set(key, value);
  }

  /**
   * Whether a statement that failed like this may work, now that its tables will be read in full.
   */
  boolean learnsFrom(DurocException failure) {
    // A text that is compared with a column of numbers may be in one of its later rows.
    ErrorCode code = failure.diagnostic().code();
    return (code == ErrorCode.WRONG_GUESS || code == ErrorCode.BAD_VALUE)
        && database.doubtGuesses();
  }

  Settings settings() {
    return settings;
  }

  Cancellation closing() {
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
