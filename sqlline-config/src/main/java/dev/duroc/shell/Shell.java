package dev.duroc.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.duroc.diagnostic.Exceptions;
import dev.duroc.diagnostic.Source;
import dev.duroc.dialect.Dialect;
import dev.duroc.help.Version;
import dev.duroc.jdbc.Driver;
import dev.duroc.print.ProgressBar;
import dev.duroc.print.ResultPrinter;
import dev.duroc.print.TerminalOutput;
import dev.duroc.session.ScriptExecution;
import dev.duroc.session.Session;
import dev.duroc.storage.local.PrivateFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.reader.Completer;
import org.jline.reader.History;
import org.jline.reader.LineReader;
import org.jline.reader.impl.DefaultHighlighter;
import org.jline.reader.impl.LineReaderImpl;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;
import org.jspecify.annotations.Nullable;
import sqlline.BuiltInProperty;
import sqlline.DispatchCallback;
import sqlline.OpenSqlLine;
import sqlline.PromptHandler;

/**
 * The interactive shell: sqlline, connected to a session. Commands that start with {@code !}, and
 * all input for another database, are left to sqlline.
 */
public final class Shell extends OpenSqlLine {
  private static final Pattern EXIT =
      Pattern.compile("(?i)\\s*(\\.?exit|\\.?quit|\\\\q)\\s*;?\\s*");

  private static final Pattern FIT = Pattern.compile("(?i)\\s*!fit\\s+(on|off)\\s*;?\\s*");

  /** The commands with which other shells list tables. */
  private static final Pattern TABLES = Pattern.compile("\\s*(\\.tables|\\\\dt)\\s*;?\\s*");

  /**
   * Other shells' dot commands, which are rejected immediately instead of waiting for a semicolon.
   */
  private static final Pattern DOT_COMMAND = Pattern.compile("\\s*\\.[a-z].*\\s*");

  /** A pasted prompt. Tutorials show their statements after a prompt, and people copy both. */
  private static final Pattern PROMPT = Pattern.compile("(?m)^ *(grunt|duroc|>|\\.\\.\\.)> ?");

  private final ResultPrinter printer;
  private final TerminalOutput screen;
  private boolean fitsTables = true;
  private boolean savesHistory;

  /** The number of lines of piped input before the current entry. */
  private int linesAbove;

  private @Nullable Terminal terminal;

  private Shell(ResultPrinter printer, TerminalOutput terminal) {
    this.screen = terminal;
    this.printer = printer;
  }

  public static Shell on(Session session, ResultPrinter printer, TerminalOutput terminal) {
    session.warnOfFilesOnce();
    Shell shell = new Shell(printer, terminal);
    shell.setOutputStream(terminal.out());
    shell.setErrorStream(terminal.errors());
    shell.getOpts().set(BuiltInProperty.ISOLATION, "TRANSACTION_READ_COMMITTED");
    shell.getOpts().set(BuiltInProperty.SILENT, true);
    Properties properties = new Properties();
    properties.put(Driver.SESSION, session);
    try {
      shell.connect(Driver.class.getName(), Driver.PREFIX, properties);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return shell;
  }

  /**
   * Runs interactively at a terminal until the user quits, and saves the input in a history file.
   */
  public void runInteractive(Path history) throws IOException {
    screen
        .errors()
        .println(
            "Duroc "
                + Version.NUMBER
                + ". Type Pig Latin or SQL, `help` for help, `quit` to leave.");
    getOpts().setHistoryFile(history.toString());
    // The history may contain a password given to `!connect`. A user with no home directory gets no
    // history.
    savesHistory = PrivateFile.prepare(history);
    // Auto-paired quotes corrupt text that is pasted without bracketed paste.
    getOpts().set(BuiltInProperty.AUTO_PAIRING, false);
    updatePromptHandler(
        new PromptHandler(this) {
          @Override
          public AttributedString getPrompt() {
            AttributedStyle style =
                screen.isColoured() ? AttributedStyle.BOLD : AttributedStyle.DEFAULT;
            return session().isPresent()
                ? new AttributedString("duroc> ", style)
                : super.getPrompt();
          }
        });
    begin(new String[0], null, /* saveHistory= */ true);
  }

  /**
   * Runs piped input without prompts, continuing after errors as Grunt does. Returns true if there
   * were none.
   */
  public boolean runPiped(InputStream input) throws IOException {
    // With no terminal to query, sqlline would truncate its tables at 80 columns.
    getOpts().set(BuiltInProperty.MAX_WIDTH, Integer.MAX_VALUE);
    BufferedReader lines = new BufferedReader(new InputStreamReader(input, UTF_8));
    StringBuilder entry = new StringBuilder();
    boolean succeeded = true;
    for (String line; !isExit() && (line = lines.readLine()) != null; ) {
      boolean mayEnd =
          entry.isEmpty()
              || CharMatcher.anyOf(";}").matchesAnyOf(line)
              || line.contains("*/")
              || line.strip().length() <= "GO".length();
      entry.append(line).append('\n');
      if (mayEnd && isComplete(entry.toString())) {
        succeeded &= enter(entry.toString());
        linesAbove += CharMatcher.is('\n').countIn(entry);
        entry.setLength(0);
      }
    }
    return (entry.isEmpty() || enter(entry.toString())) && succeeded;
  }

  @Override
  public LineReader getConsoleReader(InputStream input, History history) throws IOException {
    LineReaderImpl reader = (LineReaderImpl) super.getConsoleReader(input, history);
    terminal = reader.getTerminal();
    if (terminal.getWidth() == 0) {
      // A serial line or a container's terminal may have no size, and JLine would then show
      // nothing.
      terminal.setSize(new Size(80, 24));
    }
    if (!savesHistory) {
      reader.getVariables().remove(LineReader.HISTORY_FILE);
    }
    reader.setParser(new ShellParser(this));
    reader.setHighlighter(screen.isColoured() ? new ShellHighlighter() : new DefaultHighlighter());
    reader.setVariable(LineReader.SECONDARY_PROMPT_PATTERN, "  ...> ");
    Completer sqlLineCompleter = reader.getCompleter();
    reader.setCompleter(
        (editor, line, candidates) -> {
          if (line instanceof CompletionContext completionContext) {
            candidates.addAll(
                Completions.at(completionContext, session().orElseThrow().completionSource()));
          } else {
            sqlLineCompleter.complete(editor, line, candidates);
          }
        });
    reader.setOpt(LineReader.Option.CASE_INSENSITIVE);
    reader.setOpt(LineReader.Option.AUTO_LIST);
    // A tab that indents a pasted line must not trigger completion.
    reader.setOpt(LineReader.Option.INSERT_TAB);
    if (!screen.isColoured()) {
      reader.setVariable(LineReader.COMPLETION_STYLE_STARTING, "");
      reader.setVariable(LineReader.COMPLETION_STYLE_GROUP, "");
    }
    reader.setVariable(LineReader.COMPLETION_STYLE_LIST_BACKGROUND, "");
    return reader;
  }

  boolean isComplete(String input) {
    String text = withoutPrompts(input);
    return isForSqlLine(text)
        || EXIT.matcher(text).matches()
        || DOT_COMMAND.matcher(text).matches()
        || ScriptExecution.isComplete(
            text, session().map(Session::dialect).orElse(Dialect.POSTGRESQL));
  }

  private static String withoutPrompts(String input) {
    return PROMPT.matcher(input.stripLeading()).lookingAt()
        ? PROMPT.matcher(input).replaceAll("")
        : input;
  }

  private static boolean isForSqlLine(String input) {
    return input.stripLeading().startsWith(COMMAND_PREFIX);
  }

  @Override
  protected boolean takes(String input) {
    return FIT.matcher(input).matches() || (!isForSqlLine(input) && session().isPresent());
  }

  @Override
  protected boolean execute(String typed, DispatchCallback callback) {
    String input = TABLES.matcher(typed).matches() ? "SHOW TABLES;" : withoutPrompts(typed);
    Matcher fit = FIT.matcher(input);
    boolean ownLayout =
        getOpts().getOutputFormat().equals("table")
            && getOpts().getRowLimit() == 0
            && !isRecording();
    try {
      if (EXIT.matcher(input).matches()) {
        setExit(true);
      } else if (fit.matches()) {
        fitsTables = fit.group(1).equalsIgnoreCase("on");
      } else if (ownLayout) {
        return executeInSession(input);
      } else {
        executeThroughJdbc(input, callback);
      }
      return true;
    } catch (SQLException e) {
      return error("error: " + e.getMessage());
    } catch (IOException | RuntimeException | Error e) {
      printer.report(Exceptions.explain(e));
      return false;
    }
  }

  /**
   * Runs input directly in the session, and prints results as the command line does: DUMP as
   * tuples, and queries as tables.
   */
  private boolean executeInSession(String input) throws IOException {
    ScriptExecution script =
        session()
            .orElseThrow()
            .startInteractive(new Source("input", input, null, linesAbove), printer::report);

    Terminal.SignalHandler previousHandler =
        terminal == null ? null : terminal.handle(Terminal.Signal.INT, signal -> interrupt(script));
    try {
      ResultPrinter fitted =
          terminal != null && fitsTables ? printer.fitting(terminal.getWidth()) : printer;
      fitted.printAll(script, null, getOpts().getShowHeader());
    } finally {
      if (terminal != null) {
        terminal.handle(Terminal.Signal.INT, previousHandler);
        screen.endLine();
      }
    }
    setExit(script.hasQuit());
    return script.failedStores() == 0;
  }

  private void interrupt(ScriptExecution script) {
    screen.noteEcho();
    script.cancel();
  }

  private void executeThroughJdbc(String input, DispatchCallback callback) throws SQLException {
    ProgressBar bar = ProgressBar.on(screen, session().orElseThrow()::progress);
    try (bar;
        Statement statement = currentConnection().orElseThrow().createStatement()) {
      callback.trackSqlQuery(statement);
      statement.setMaxRows(getOpts().getRowLimit());
      for (boolean more = statement.execute(input); more; more = statement.getMoreResults()) {
        printRows(statement.getResultSet(), callback);
      }
      for (SQLWarning next = statement.getWarnings(); next != null; next = next.getNextWarning()) {
        screen.errors().println("warning: " + next.getMessage());
      }
    }
  }

  /** The session behind the current connection, unless that is to another database. */
  private Optional<Session> session() {
    try {
      Connection connection = currentConnection().orElse(null);
      return connection != null && connection.isWrapperFor(Session.class)
          ? Optional.of(connection.unwrap(Session.class))
          : Optional.empty();
    } catch (SQLException e) {
      return Optional.empty();
    }
  }
}
