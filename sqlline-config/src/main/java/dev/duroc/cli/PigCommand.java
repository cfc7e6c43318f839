package dev.duroc.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.print.Printer;
import dev.duroc.session.Script;
import dev.duroc.session.Session;
import dev.duroc.session.SessionOptions;
import dev.duroc.session.Settings;
import dev.duroc.session.Version;
import dev.duroc.shell.Shell;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Stack;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** {@code duroc} with no subcommand: what {@code pig} does, with its flags and exit statuses. */
@Command(
    name = "duroc",
    separator = " ",
    usageHelpWidth = 100,
    customSynopsis = {
      "duroc [FLAGS]                   the shell, for Pig Latin, SQL and Grunt's commands",
      "       duroc [FLAGS] SCRIPT            runs a script as pig does",
      "       duroc run [FLAGS] SOURCE        prints results as a table, CSV, TSV or JSON",
      "       duroc translate [FLAGS] SOURCE  turns SQL into Pig Latin",
      ""
    },
    footer = {
      "",
      "Pig's -4, -b, -d, -l, -t, -w and -N are accepted and change nothing: Duroc keeps no log,",
      "and they tune parts of Pig that it does not have. DUROC_OPTS holds flags for Java."
    })
final class PigCommand extends Action {
  @Parameters(arity = "0..1", paramLabel = "SCRIPT", hidden = true)
  private @Nullable String script;

  @Option(
      names = {"-f", "-file", "--file"},
      paramLabel = "SCRIPT",
      description = "The script to run.")
  private @Nullable String file;

  @Option(
      names = {"-e", "-execute", "--execute"},
      paramLabel = "TEXT",
      parameterConsumer = Statements.class,
      description = "The statements to run, in place of a script.")
  private @Nullable String text;

  @Option(names = "-D", paramLabel = "KEY=VALUE", description = "Sets a property, as SET does.")
  private List<String> properties = new ArrayList<>();

  @Option(
      names = {"-P", "-propertyFile", "--propertyFile"},
      paramLabel = "FILE",
      description = "Reads properties from a file.")
  private List<String> propertyFiles = new ArrayList<>();

  @Option(
      names = {"-F", "-stop_on_failure", "--stop_on_failure"},
      description = "Ends the script at the first STORE that fails.")
  private boolean stopOnFailure;

  @Option(
      names = {"-M", "-no_multiquery", "--no_multiquery"},
      description = "Runs each STORE at once, not together with the others.")
  private boolean noMultiQuery;

  @Option(
      names = {"-i", "-version", "--version"},
      description = "Prints Duroc's version.")
  private boolean version;

  @Option(
      names = {"-c", "-check", "--check", "-r", "-dryrun", "--dryrun"},
      hidden = true)
  private boolean checkOnly;

  @Option(
      names = {"-g", "-embedded", "--embedded"},
      hidden = true)
  private @Nullable String hostLanguage;

  @Option(
      names = {
        "-4",
        "-log4jconf",
        "--log4jconf",
        "-d",
        "-debug",
        "--debug",
        "-l",
        "-logfile",
        "--logfile",
        "-t",
        "-optimizer_off",
        "--optimizer_off"
      },
      hidden = true)
  @SuppressWarnings("UnusedVariable") // Accepted so that pig's command lines run unchanged.
  private List<String> idleOptions = new ArrayList<>();

  @Option(
      names = {
        "-b",
        "-brief",
        "--brief",
        "-w",
        "-warning",
        "--warning",
        "-N",
        "-no_fetch",
        "--no_fetch"
      },
      hidden = true)
  @SuppressWarnings("UnusedVariable") // Likewise.
  private boolean[] idleSwitches = {};

  /** Takes one quoted text, or as in {@code -e fs -ls /} every word that is left. */
  static final class Statements implements IParameterConsumer {
    @Override
    @SuppressWarnings("JdkObsolete") // The type is picocli's choice.
    public void consumeParameters(Stack<String> arguments, ArgSpec option, CommandSpec command) {
      if (arguments.isEmpty()) {
        throw new ParameterException(command.commandLine(), "-e needs the statements to run");
      }
      StringBuilder words = new StringBuilder(arguments.pop());
      boolean quoted = CharMatcher.anyOf(" \t\n;").matchesAnyOf(words);
      while (!quoted && !arguments.isEmpty()) {
        words.append(' ').append(arguments.pop());
      }
      option.setValue(words.toString());
    }
  }

  @Override
  int perform(Console console, Printer printer) throws IOException {
    if (version) {
      printer.print("Duroc " + Version.NUMBER + "\n");
      return 0;
    }
    refuseWhatIsNotSupported();
    SessionOptions options = options(console, settings(console));
    String path = script != null ? script : file;
    if (path == null && text == null) {
      return inSession(options, session -> runShell(session, console, printer));
    }
    return inSession(
        options,
        session -> {
          Source source =
              path != null
                  ? SourceArgument.read(path, console, session)
                  : new Source("-e", requireNonNull(text));
          return runScript(session.start(source, printer::report), printer);
        });
  }

  private static int runShell(Session session, Console console, Printer printer)
      throws IOException {
    Shell shell = Shell.on(session, printer, console.out(), console.errors());
    if (console.terminal()) {
      shell.converse();
      return 0;
    }
    return shell.obey(console.in()) ? 0 : PigStatus.ERROR;
  }

  private static int runScript(Script script, Printer printer) throws IOException {
    try {
      printer.printAll(script, null, true);
      return PigStatus.afterStores(script);
    } catch (DurocException e) {
      printer.report(e);
      return script.isAtCommand() ? PigStatus.COMMAND_FAILED : PigStatus.after(e.diagnostic());
    }
  }

  private void refuseWhatIsNotSupported() {
    if (checkOnly) {
      throw Diagnostic.unsupported("checking a script without running it (`-c`, `-r`)")
          .toException();
    }
    if (hostLanguage != null) {
      throw Diagnostic.unsupported("Pig embedded in another language (`-g`)").toException();
    }
    if (Stream.of(script, file, text).filter(Objects::nonNull).count() > 1) {
      throw Diagnostic.error(ErrorCode.SYNTAX, "more than one script was given")
          .fix("give a script, `-f SCRIPT` or `-e TEXT`, and put a subcommand such as `run` first")
          .toException();
    }
  }

  private Map<String, String> settings(Console console) throws IOException {
    Map<String, String> settings = new HashMap<>();
    for (String name : propertyFiles) {
      Properties loaded = new Properties();
      try (Session files = Session.open(SessionOptions.of(console.host(), null, true))) {
        loaded.load(new StringReader(files.readSource(name).text()));
      }
      loaded.stringPropertyNames().forEach(key -> settings.put(key, loaded.getProperty(key)));
    }
    for (String property : properties) {
      List<String> parts = Splitter.on('=').limit(2).splitToList(property);
      settings.put(parts.get(0), parts.size() > 1 ? parts.get(1) : "");
    }
    if (stopOnFailure) {
      settings.put(Settings.STOP_ON_FAILURE, "true");
    }
    if (noMultiQuery) {
      settings.put(Settings.MULTI_QUERY, "false");
    }
    return settings;
  }

  @Override
  int statusOfMisuse() {
    return PigStatus.BAD_FLAGS;
  }

  @Override
  int statusAfter(Diagnostic error) {
    return PigStatus.after(error);
  }
}
