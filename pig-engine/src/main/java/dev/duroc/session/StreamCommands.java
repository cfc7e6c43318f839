package dev.duroc.session;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.io.CountingOutputStream;
import dev.duroc.algebra.Location;
import dev.duroc.algebra.Pipe;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.stage.Commands;
import dev.duroc.storage.Entry;
import dev.duroc.storage.FilePath;
import dev.duroc.storage.Scratch;
import dev.duroc.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Runs the commands of STREAM with bash, as Pig does. A command that names no files runs in the
 * session's directory; one that does gets a directory of its own that holds them.
 */
record StreamCommands(Workspace workspace, Cancellation cancellation) implements Commands {
  private static final String INPUT = "stream-input";
  private static final String OUTPUT = "stream-output";

  @Override
  public <T> T run(Pipe.Command command, Input input, Function<Location, T> reader) {
    try {
      workspace.gate().admitCode("STREAM");
      try (Scratch scratch = new Scratch()) {
        boolean hasRows;
        try (CountingOutputStream target =
            new CountingOutputStream(
                scratch.create(requireNonNullElse(command.inputFile(), INPUT)))) {
          input.writeTo(target);
          hasRows = target.getCount() > 0;
        }
        for (Map.Entry<String, Location> file : command.files().entrySet()) {
          provide(file.getKey(), file.getValue(), scratch);
        }
        String output = OUTPUT;
        if (hasRows) {
          execute(command, scratch);
          output = requireNonNullElse(command.outputFile(), OUTPUT);
        } else {
          // Pig starts a command at its first row.
          scratch.create(OUTPUT).close();
        }
        return reader.apply(new Location(scratch.path().toUri(), output, command.span()));
      }
    } catch (IOException e) {
      throw Faults.explain(e).orAt(command.span());
    } catch (DurocException e) {
      throw e.orAt(command.span());
    }
  }

  /** Pig looks for the files of a SHIP as it reads the DEFINE, and takes no folders. */
  static List<Diagnostic> unshippable(Statement.DefineCommand definition, Workspace workspace) {
    Storage storage = workspace.storage();
    return definition.options().stream()
        .filter(option -> option.keyword().text().equalsIgnoreCase("SHIP"))
        .flatMap(option -> option.channels().stream())
        .map(channel -> requireNonNull(channel.path()))
        .filter(
            path ->
                storage
                    .find(storage.resolve(workspace.localDirectory(), path.value()))
                    .map(Entry::isDirectory)
                    .orElse(true))
        .map(
            path ->
                Diagnostic.notInPig("this SHIP")
                    .at(path.span())
                    .because("there is no such file")
                    .fix("name a file that exists when the script gets here"))
        .toList();
  }

  private void execute(Pipe.Command command, Scratch scratch) throws IOException {
    try (InputStream printed =
        ShellCommand.start(
            script(command, scratch), "STREAM", command.span(), workspace, cancellation)) {
      printed.transferTo(workspace.host().errors());
    } catch (DurocException e) {
      // This is a failed job, which ends a script with another status than a failed `sh` does.
      Diagnostic error = e.diagnostic();
      throw error.code() == ErrorCode.COMMAND_FAILED
          ? new Diagnostic(
                  ErrorCode.CODE_FAILED, error.summary(), error.span(), error.cause(), error.fix())
              .toException()
          : e;
    }
  }

  private void provide(String name, Location location, Scratch scratch) throws IOException {
    FilePath base = FilePath.of(location.base());
    FilePath file = workspace.storage().existing(base, location.path()).path();
    if (file.isLocal()) {
      scratch.link(name, file);
      // In Pig's local mode the command can also reach it by the path that the script wrote.
      if (file.startsWith(base) && !file.equals(base)) {
        String first = file.names().get(base.names().size());
        scratch.link(first, base.child(first));
      }
    } else {
      try (InputStream source = workspace.storage().open(file);
          OutputStream copy = scratch.create(name)) {
        source.transferTo(copy);
      }
    }
  }

  private static String script(Pipe.Command command, Scratch scratch) {
    boolean namesFiles =
        command.inputFile() != null || command.outputFile() != null || !command.files().isEmpty();
    return (namesFiles ? "cd " + quote(scratch.path()) + " && " : "")
        + "PATH=\"$PATH:$PWD\" exec bash -c "
        + quote(command.text())
        + (command.inputFile() == null ? " <" + quote(scratch.path().child(INPUT)) : "")
        + (command.outputFile() == null ? " >" + quote(scratch.path().child(OUTPUT)) : "");
  }

  private static String quote(FilePath path) {
    return quote(path.toLocal().toString());
  }

  private static String quote(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }
}
