package dev.duroc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.SpellingSuggester;
import dev.duroc.session.Session;
import dev.duroc.session.workspace.SessionOptions;
import dev.duroc.session.workspace.TrustLevel;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point of {@code bin/duroc}. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    Session.warmUp();
    System.exit(run(List.of(arguments), Console.ofThisProcess()));
  }

  /** Runs {@code duroc} with these arguments, and returns its exit status. */
  public static int run(List<String> arguments, Console console) {
    String first = arguments.isEmpty() ? "" : arguments.get(0);
    List<String> rest = arguments.stream().skip(1).toList();
    if (first.equals("help") && !isScript(first, console)) {
      return run(Stream.concat(rest.stream(), Stream.of("--help")).toList(), console);
    }
    // Only the requested command is passed to picocli, whose reflection slows startup.
    Optional<Subcommand> subcommand = Subcommand.named(first);
    if (subcommand.isPresent()) {
      return run(subcommand.get().newCommand(), rest, console);
    }
    Optional<String> suggestion = misspelledSubcommand(first, console);
    if (suggestion.isPresent()) {
      Diagnostic error =
          Diagnostic.error(ErrorCode.SYNTAX, "no command or script named `" + first + "`")
              .fix("did you mean `" + suggestion.get() + "`?");
      console.errors().println(error.render());
      return PigExitCode.COMMAND_FAILED;
    }
    return run(new PigCommand(), arguments, console);
  }

  /** A bash and zsh completion script for the subcommands, their flags and the flags' values. */
  static String completion() {
    CommandLine all = new CommandLine(new PigCommand());
    for (Subcommand subcommand : Subcommand.values()) {
      all.addSubcommand(subcommand.word(), subcommand.newCommand());
    }
    // Paths may be URIs, so picocli does not recognise them as paths. The shell's default
    // completion suits them.
    return AutoComplete.bash("duroc", all).replaceAll(".*compopt \\+o default\n", "");
  }

  private static Optional<String> misspelledSubcommand(String word, Console console) {
    return SpellingSuggester.closest(
            word, Stream.of(Subcommand.values()).map(Subcommand::word).toList())
        .filter(suggestion -> word.matches("[a-zA-Z]+") && !isScript(word, console));
  }

  private static boolean isScript(String name, Console console) {
    try (Session files = Session.open(SessionOptions.of(console.host(), null, TrustLevel.FULL))) {
      return files.findSource(name).isPresent();
    } catch (DurocException unreadable) {
      // Running it will report why.
      return true;
    }
  }

  private static int run(BaseCommand command, List<String> arguments, Console console) {
    CommandLine parser =
        new CommandLine(command).setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
    try {
      parser.parseArgs(arguments.toArray(String[]::new));
    } catch (ParameterException e) {
      console.errors().println(usageError(e).render());
      return command.usageErrorStatus();
    }
    if (parser.isUsageHelpRequested()) {
      PrintWriter out = new PrintWriter(console.out(), true, UTF_8);
      if (arguments.contains("properties")) {
        out.append(PigConfiguration.HELP).flush();
      } else {
        parser.usage(out, Ansi.OFF);
      }
      return 0;
    }
    return command.run(console);
  }

  private static Diagnostic usageError(ParameterException e) {
    String fix = "`" + e.getCommandLine().getCommandName() + " --help` lists the flags";
    if (e instanceof UnmatchedArgumentException unknown) {
      Set<String> flags = e.getCommandLine().getCommandSpec().optionsMap().keySet();
      fix = SpellingSuggester.suggest(unknown.getUnmatched().get(0), flags, fix);
    }
    return Diagnostic.error(ErrorCode.SYNTAX, String.valueOf(e.getMessage())).fix(fix);
  }
}
