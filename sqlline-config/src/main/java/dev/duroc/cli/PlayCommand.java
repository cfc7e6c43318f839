package dev.duroc.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.play.Playground;
import dev.duroc.print.ResultPrinter;
import dev.duroc.session.Session;
import dev.duroc.session.workspace.SessionOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code duroc play}. */
@Command(
    name = "duroc play",
    description =
        "Serves a page with SQL and Pig Latin side by side, on the examples or on --data.",
    footer = {"  duroc play", "  duroc play --data farm"})
final class PlayCommand extends BaseCommand {
  @Option(
      names = "--port",
      paramLabel = "N",
      description = "By default 8766; 0 takes any that is free.")
  private int port = 8766;

  @Spec private @Nullable CommandSpec spec;

  @Override
  int perform(Console console, ResultPrinter printer) throws IOException {
    boolean hasData =
        requireNonNull(spec).commandLine().getParseResult().hasMatchedOption("--data");
    if (dialect().isPresent()) {
      throw Diagnostic.unsupported("`--dialect` in the playground").toException();
    }
    SessionOptions given = hasData ? options(console, Map.of()) : null;
    if (given != null) {
      // Report a missing folder now, rather than later on the page.
      Session.open(given).close();
    }
    Playground playground = new Playground(console.host(), given, port);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(playground), "duroc-clean-up"));
    printer.print("Open " + playground.address() + "\nCtrl-C stops it.\n");
    Uninterruptibles.awaitUninterruptibly(new CountDownLatch(1));
    return 0;
  }

  private static void stop(Playground playground) {
    try {
      playground.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
