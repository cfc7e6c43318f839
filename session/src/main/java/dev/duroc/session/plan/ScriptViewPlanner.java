package dev.duroc.session.plan;

import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.FileScans;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.latin.AliasPlan;
import dev.duroc.latin.PigLatinCompiler;
import dev.duroc.latin.StatementAction;
import dev.duroc.latin.parse.MacroRegistry;
import dev.duroc.latin.parse.ScriptReader;
import dev.duroc.latin.preprocess.ScriptParameters;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.session.workspace.Settings;
import dev.duroc.session.workspace.Workspace;
import dev.duroc.sql.Namespace;
import dev.duroc.sql.SqlPlanner;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.udf.UserCode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.calcite.rel.RelNode;

/**
 * Plans views that are defined by Pig Latin scripts. Such a script comes with the data, and
 * querying data must run no code and change no file, however trusted the session is. So the script
 * may use only allow-listed classes, and its STOREs and the commands that prepare for them are
 * skipped.
 */
public record ScriptViewPlanner(Workspace workspace, Settings settings, UserCode code)
    implements Namespace.Scripts {
  private static final Pattern IGNORED_COMMAND =
      Pattern.compile(
          "(?is)(rmf?|mkdir|ls|cat|pwd|explain|aliases|exec\\s*$|fs\\s+-(rm|mkdir|ls|cat)).*");

  @Override
  public RelNode plan(SqlToken path, SqlPlanner tables) {
    try {
      PigLatinCompiler pig =
          new PigLatinCompiler(
              tables.cluster(),
              new SessionBinderContext(
                  workspace,
                  workspace::data,
                  settings,
                  code.allowListed(),
                  () -> tables,
                  difference -> {}),
              warning -> {});
      ScriptParameters parameters =
          new ScriptParameters(
              (command, span) -> {
                throw notAllowed("a command in backticks").orAt(span);
              });
      MacroRegistry macros = new MacroRegistry(new ImportResolver(workspace, settings, code)::read);
      Source script = workspace.read(workspace.data(), path.unquoted());
      return lastRelation(new ScriptReader(script, parameters, macros), pig).planForSql();
    } catch (DurocException e) {
      throw e.orAt(path.span());
    }
  }

  private AliasPlan lastRelation(ScriptReader reader, PigLatinCompiler pig) {
    List<FilePath> outputs = new ArrayList<>();
    AliasPlan last = null;
    while (reader.hasNext()) {
      Statement statement = reader.next();
      if (statement instanceof Statement.Command
          && IGNORED_COMMAND.matcher(reader.latestText()).matches()) {
        continue;
      } else if (reader.latestText().contains("`")
          && !(statement instanceof Statement.DefineMacro)) {
        throw notAllowed("a command in backticks").orAt(statement.span());
      } else if (statement instanceof Statement.Store store) {
        last = pig.relation(store.input());
        outputs.add(workspace.data().resolve(store.path().value()));
        continue;
      }
      StatementAction command = pig.interpret(statement);
      if (command instanceof StatementAction.Dump dump) {
        last = dump.relation();
      } else if (!isIgnorable(command)) {
        throw notAllowed("this statement").orAt(statement.span());
      }
    }
    AliasPlan rows = last == null ? pig.relation(Name.of(Name.PREVIOUS)) : last;
    for (FileScan read : FileScans.in(rows.plan())) {
      if (outputs.stream().anyMatch(output -> Storage.affects(output, read.location()))) {
        throw notAllowed("a LOAD of what the script stores").orAt(read.location().span());
      }
    }
    return rows;
  }

  /**
   * Whether an action can be skipped. Most settings only tune Hadoop, but Pig's own may change the
   * rows.
   */
  private static boolean isIgnorable(StatementAction command) {
    return command instanceof StatementAction.None
        || command instanceof StatementAction.Describe
        || (command instanceof StatementAction.Set set
            && !set.key().value().matches("pig\\.(datetime|default)\\..*|textinputformat\\..*"));
  }

  private static DurocException notAllowed(String what) {
    return Diagnostic.error(ErrorCode.FORBIDDEN, "the script of a view cannot hold " + what)
        .because("a view only reads")
        .fix("run the script itself, and query what it stores")
        .toException();
  }
}
