package dev.duroc.latin;

import dev.duroc.algebra.PlanFactories;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Source;
import dev.duroc.latin.parse.ScriptReader;
import dev.duroc.latin.preprocess.ScriptParameters;
import dev.duroc.latin.syntax.StringLiteral;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;

/**
 * What the front end says to a script that starts at line 5 of {@code a.pig}, after four aliases.
 */
final class Transcript {
  private static final String PREAMBLE =
      """
      emp = LOAD 'emp.csv' USING PigStorage(',') AS (id:int, name:chararray, sal:int, dno:int);
      dept = LOAD 'dept.csv' USING PigStorage(',') AS (dno:int, name:chararray);
      g = GROUP emp BY dno;
      j = JOIN emp BY dno, dept BY dno;
      """;

  final List<Diagnostic> diagnostics = new ArrayList<>();
  private final StringBuilder said = new StringBuilder();

  /** Goes on after a mistake, as the shell does. */
  Transcript(String script) {
    PigLatinCompiler pig =
        new PigLatinCompiler(
            PlanFactories.newCluster(), () -> URI.create("file:/data/"), this::report);
    try {
      ScriptReader reader =
          new ScriptReader(
              new Source("a.pig", PREAMBLE + script),
              new ScriptParameters((command, span) -> "output of " + command + "\n"));
      while (reader.hasNext()) {
        try {
          said.append(show(pig.interpret(reader.next())));
        } catch (DurocException mistake) {
          report(mistake.diagnostic());
        }
      }
    } catch (DurocException mistake) {
      report(mistake.diagnostic());
    }
  }

  private void report(Diagnostic diagnostic) {
    diagnostics.add(diagnostic);
    said.append(diagnostic.render()).append('\n');
  }

  private static String show(StatementAction action) {
    if (action instanceof StatementAction.Dump dump) {
      return RelOptUtil.toString(dump.relation().plan()).replace("\r", "");
    } else if (action instanceof StatementAction.Describe describe) {
      return describe.text() + "\n";
    } else if (action instanceof StatementAction.Store store) {
      return "store "
          + store.relation().columnNames()
          + " at "
          + store.location()
          + (store.relation().endsInReducer() ? "/part-r" : "/part-m")
          + " with byte "
          + store.options().delimiter()
          + "\n";
    } else if (action instanceof StatementAction.Command command) {
      return "command "
          + command.command().name()
          + " "
          + command.command().arguments().stream().map(StringLiteral::value).toList()
          + "\n";
    } else if (action instanceof StatementAction.Set set) {
      return "set " + set.key().value() + " to " + set.value().value() + "\n";
    }
    return action instanceof StatementAction.Sql sql ? "sql " + sql.text().text() + "\n" : "";
  }

  @Override
  public String toString() {
    return said.toString();
  }
}
