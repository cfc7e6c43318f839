package dev.duroc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Spelling;
import dev.duroc.session.Session;
import java.io.PrintWriter;
import java.util.List;
import java.util.Set;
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

  /** Does what {@code duroc} does with these arguments, and returns its exit status. */
  public static int run(List<String> arguments, Console console) {
    // Only the command that is asked for is shown to picocli, whose reflection is slow to start.
    String first = arguments.isEmpty() ? "" : arguments.get(0);
    List<String> rest = arguments.stream().skip(1).toList();
    return switch (first) {
      case "run" -> run(new RunCommand(), rest, console);
      case "translate" -> run(new TranslateCommand(), rest, console);
      case "serve" -> run(new ServeCommand(), rest, console);
      case "compare" -> run(new CompareCommand(), rest, console);
      case "play" -> run(new PlayCommand(), rest, console);
      default -> run(new PigCommand(), arguments, console);
    };
  }

  private static int run(Action action, List<String> arguments, Console console) {
    CommandLine parser =
        new CommandLine(action).setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
    try {
      parser.parseArgs(arguments.toArray(String[]::new));
    } catch (ParameterException e) {
      console.errors().println(misuse(e).render());
      return action.statusOfMisuse();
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
    return action.run(console);
  }

  private static Diagnostic misuse(ParameterException e) {
    String fix = "`" + e.getCommandLine().getCommandName() + " --help` lists the flags";
    if (e instanceof UnmatchedArgumentException unknown) {
      Set<String> flags = e.getCommandLine().getCommandSpec().optionsMap().keySet();
      fix = Spelling.suggest(unknown.getUnmatched().get(0), flags, fix);
    }
    return Diagnostic.error(ErrorCode.SYNTAX, String.valueOf(e.getMessage())).fix(fix);
  }
}
