package dev.duroc.session.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import dev.duroc.diagnostic.Source;
import dev.duroc.latin.StatementAction;
import dev.duroc.latin.parse.ScriptReader;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.session.grunt.FileOperations;
import dev.duroc.session.plan.SessionPlanner;
import dev.duroc.session.run.SessionState;
import dev.duroc.session.workspace.Workspace;
import dev.duroc.storage.fs.FilePath;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Pig's dry run: writes out a script with its parameters substituted, and a second copy with its
 * macros expanded too.
 */
public final class DryRun implements ScriptReader.Observer {
  private final StringBuilder substituted = new StringBuilder();
  private final StringBuilder expanded = new StringBuilder();
  private boolean hasMacros;

  /** Writes the files next to the last script, and returns their names. */
  public List<String> write(List<Source> scripts, SessionState session) {
    SessionPlanner planner = session.newPlanner();
    for (Source script : scripts) {
      ScriptReader reader =
          new ScriptReader(
              session.settings().inDialect(script), session.parameters(), planner.macros(), this);
      while (reader.hasNext()) {
        // A SET may change the search path for IMPORT.
        if (reader.next() instanceof Statement.Command command
            && command.name().text().equals("set")
            && planner.interpret(command, warning -> {}) instanceof StatementAction.Set set) {
          session.set(set);
        }
      }
    }
    String name = scripts.get(scripts.size() - 1).name();
    Map<String, StringBuilder> files =
        hasMacros
            ? ImmutableMap.of(name + ".substituted", substituted, name + ".expanded", expanded)
            : Map.of(name + ".substituted", substituted);
    Workspace workspace = session.workspace();
    FileOperations operations = new FileOperations(workspace, session.closeToken());
    files.forEach(
        (file, text) ->
            operations.save(
                new ByteArrayInputStream(text.toString().getBytes(UTF_8)),
                FilePath.of(workspace.host().directory()).resolve(file)));
    return List.copyOf(files.keySet());
  }

  @Override
  public void substituted(String text) {
    substituted.append(text);
  }

  @Override
  public void expanded(Statement statement, Supplier<String> text) {
    if (statement instanceof Statement.DefineMacro
        || statement instanceof Statement.CallMacro
        || statement instanceof Statement.Import) {
      hasMacros = true;
    } else {
      expanded.append(text.get()).append(";\n");
    }
  }
}
