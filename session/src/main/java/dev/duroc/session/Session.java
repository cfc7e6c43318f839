package dev.duroc.session;

import dev.duroc.catalog.Catalog;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Source;
import dev.duroc.runtime.Progress;
import dev.duroc.session.grading.DataflowGraph;
import dev.duroc.session.grading.Grader;
import dev.duroc.session.inspect.DryRun;
import dev.duroc.session.inspect.ScriptChecker;
import dev.duroc.session.result.ResultColumn;
import dev.duroc.session.result.StatementSignature;
import dev.duroc.session.result.TableInfo;
import dev.duroc.session.run.SessionState;
import dev.duroc.session.translate.SessionTranslator;
import dev.duroc.session.translate.TranslationOptions;
import dev.duroc.session.workspace.SessionOptions;
import dev.duroc.session.workspace.Workspace;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.translate.pig.PigScript;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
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

  private final SessionState state;
  private final SessionOptions options;

  private Session(SessionOptions options) {
    this.state = SessionState.open(options);
    this.options = options;
  }

  /** Starts to load Calcite in the background, for a program that is about to need a session. */
  public static void warmUp() {
    SessionState.warmUp();
  }

  public static Session open(SessionOptions options) {
    return new Session(options);
  }

  /**
   * Starts a script, whose STOREs wait to run together as Pig's do. Nothing runs until {@link
   * ScriptExecution#next} is called.
   *
   * @param reporter is told of warnings, and of each STORE that fails without ending the script
   */
  public ScriptExecution start(Source source, Consumer<DurocException> reporter) {
    return start(source, List.of(), reporter);
  }

  /**
   * Starts a script whose SQL has {@code ?} in it.
   *
   * @param arguments the value of each, written as it would be in a table's file
   */
  public ScriptExecution start(
      Source source, List<@Nullable String> arguments, Consumer<DurocException> reporter) {
    return new ScriptExecution(state, source, arguments, /* interactive= */ false, reporter);
  }

  /** Starts what someone typed, in which each STORE runs at once. */
  public ScriptExecution startInteractive(Source source, Consumer<DurocException> reporter) {
    return new ScriptExecution(state, source, List.of(), /* interactive= */ true, reporter);
  }

  /** From now on, says what is odd about a table's file once, and not in every script. */
  public void warnOfFilesOnce() {
    state.warnOfFilesOnce();
  }

  /** Reads a file that the user named on the command line, so not in the data directory. */
  public Source readSource(String path) {
    return state.readSource(path);
  }

  /** The same, for a file that need not exist. */
  public Optional<Source> findSource(String path) {
    Workspace workspace = state.workspace();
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
    return state.inTurn(() -> ScriptChecker.check(scripts, state));
  }

  /** Writes the files of Pig's dry run beside the last script, and returns their names. */
  public List<String> dryRun(List<Source> scripts) {
    return state.inTurn(() -> new DryRun().write(scripts, state));
  }

  /** What can be told of a text without running any of it. */
  public StatementSignature shapeOf(Source source) {
    return state.inTurn(() -> state.executor().shapeOf(source));
  }

  /** Turns SQL into Pig Latin, or Pig Latin into SQL. It changes no file and runs nothing. */
  public String translate(
      Source source, TranslationOptions options, Consumer<Diagnostic> warnings) {
    return state.inTurn(() -> new SessionTranslator(state, warnings).ofScript(source, options));
  }

  /** The same for SQL alone, and with the clauses that each statement of the script comes from. */
  public PigScript translateQueries(Source source, Consumer<Diagnostic> warnings) {
    return state.inTurn(() -> new SessionTranslator(state, warnings).ofQueries(source));
  }

  public List<TableInfo> tables() {
    return state.inTurn(state::tables);
  }

  /** Runs scripts with no other thread's in between, and writes the rows that they add together. */
  public void inBatch(Runnable scripts) {
    state.inBatch(scripts);
  }

  /** Whether a new session would do as well: no alias, setting or temporary table would be lost. */
  public boolean isAsNew() {
    return state.isAsNew();
  }

  /** What the statement COMMIT does. */
  public void commit() {
    state.runInTurn(state.database()::commit);
  }

  /** What the statement ROLLBACK does: it fails if there is anything to undo. */
  public void rollback() {
    state.runInTurn(state.database()::rollback);
  }

  public List<ResultColumn> columnsOf(String table) {
    return state.inTurn(() -> state.executor().columnsOf(table));
  }

  /** The words that an editor can offer and colour. */
  public CompletionSource completionSource() {
    return new CompletionSource(state);
  }

  /** Plans a script for a picture of it, and runs none of it. */
  public DataflowGraph dataflowOf(Source script) {
    return new DataflowGraph(state, script);
  }

  /** Plans an expected script or query, for answers to be compared with. */
  public Grader markerFor(Source expected) {
    return new Grader(state, options, expected);
  }

  /** How far the running statement has come. Any thread may call it. */
  public Optional<Progress> progress() {
    return state.progress();
  }

  /** Stops all that is running, and removes what was half written. Any thread may call it. */
  @Override
  public void close() {
    state.close();
  }
}
