package dev.duroc.session.plan;

import dev.duroc.algebra.Algebra;
import dev.duroc.catalog.Catalog;
import dev.duroc.database.Database;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.explain.PigSteps;
import dev.duroc.explain.SqlSteps;
import dev.duroc.explain.Step;
import dev.duroc.latin.Action;
import dev.duroc.latin.Alias;
import dev.duroc.latin.PigLatin;
import dev.duroc.latin.extension.Extensions;
import dev.duroc.latin.parse.Macros;
import dev.duroc.latin.parse.ScriptReader;
import dev.duroc.latin.preprocess.Parameters;
import dev.duroc.latin.syntax.Input;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.session.result.Column;
import dev.duroc.session.result.ResultPlan;
import dev.duroc.session.result.Shape;
import dev.duroc.session.workspace.Settings;
import dev.duroc.session.workspace.Workspace;
import dev.duroc.sql.Namespace;
import dev.duroc.sql.Sql;
import dev.duroc.statement.Sketch;
import dev.duroc.statement.SqlStatement;
import dev.duroc.statement.StatementParser;
import dev.duroc.udf.UserCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Both front ends, over one set of aliases and tables. It makes plans, and runs none. */
public final class Planner implements Namespace.Aliases {
  private final Database database;
  private final ScriptViews scriptViews;
  private final RelOptCluster cluster = Algebra.newCluster();
  private final PigLatin pig;
  private final Macros macros;
  private Consumer<Diagnostic> warnings = warning -> {};
  private Consumer<Diagnostic> notInPig = warning -> {};
  private final List<Span> history = new ArrayList<>();

  /** What the statements that were only {@linkplain #rehearse rehearsed} would have defined. */
  private @Nullable Sketch sketch;

  public Planner(
      Workspace workspace,
      Settings settings,
      UserCode userCode,
      Extensions extensions,
      Database database,
      ScriptViews scriptViews) {
    this.scriptViews = scriptViews;
    this.database = database;
    macros = new Macros(new Imports(workspace, settings, userCode)::read);
    pig =
        new PigLatin(
            cluster,
            new SessionSurroundings(
                workspace,
                workspace::directory,
                settings,
                extensions,
                this::sql,
                w -> notInPig.accept(w)),
            w -> warnings.accept(w));
  }

  public Action interpret(Statement statement, Consumer<Diagnostic> warningsOfStatement) {
    warnings = warningsOfStatement;
    return pig.interpret(statement);
  }

  /** From now on, says where Pig would refuse what is accepted here. */
  public void compareWithPig(Consumer<Diagnostic> differences) {
    notInPig = differences;
  }

  public Alias relation(Input input) {
    return pig.relation(input);
  }

  /** Adds a statement to the history, if it is Pig Latin and no macro stands for it. */
  public void remember(Statement statement) {
    boolean asks =
        statement instanceof Statement.Command
            || statement instanceof Statement.Sql
            || statement instanceof Statement.Dump
            || statement instanceof Statement.Describe;
    if (!asks && statement.span().source().caller() == null) {
      history.add(statement.span());
    }
  }

  public List<String> history() {
    return history.stream().map(statement -> statement.text() + ";").toList();
  }

  public List<Span> historySpans() {
    return List.copyOf(history);
  }

  public Macros macros() {
    return macros;
  }

  public Sql sql() {
    Namespace real = database.namespace(this, scriptViews);
    return new Sql(sketch == null ? real : real.withTemporary(new Catalog(sketch)), cluster);
  }

  /** Checks a statement of SQL, and from now on plans as if it had run. */
  public void rehearse(Span text) {
    if (sketch == null) {
      sketch = new Sketch(sql().namespace().temporary().schema());
    }
    sketch.follow(StatementParser.parse(text), sql());
  }

  @Override
  public List<String> names() {
    return pig.aliases();
  }

  @Override
  public RelNode plan(String alias) {
    return pig.relation(Name.of(alias)).planForSql();
  }

  /** Whether a name means a table, which it does only if no alias has it. */
  public boolean isTable(Name name) {
    return !name.text().equals(Name.PREVIOUS)
        && !names().contains(name.text())
        && sql().namespace().tableNames().stream().anyMatch(name.text()::equalsIgnoreCase);
  }

  /** The steps that lead to an alias or a table. */
  public List<Step> stepsOf(Name name) {
    return isTable(name)
        ? SqlSteps.of(sql().table(name.text(), name.span()))
        : stepsOf(pig.relation(name));
  }

  public List<Step> stepsOf(Alias relation) {
    return PigSteps.of(relation.bound(), pig::plan);
  }

  public List<Column> columnsOf(String table) {
    return Column.of(sql().table(table, Span.NOWHERE).plan().getRowType());
  }

  public RelDataTypeFactory types() {
    return cluster.getTypeFactory();
  }

  public Shape shapeOf(Source source) {
    Statement only = onlyStatement(source).orElse(null);
    if (only instanceof Statement.Sql) {
      SqlStatement statement = StatementParser.parse(only.span());
      if (statement instanceof SqlStatement.Ask ask && ask.wish() == SqlStatement.Wish.ROWS) {
        return ResultPlan.of(sql().prepare(ask.query())).shape();
      }
      Column text = new Column("?", types().createSqlType(SqlTypeName.VARCHAR));
      return new Shape(
          List.of(), Collections.nCopies(StatementParser.parameters(only.span()).size(), text));
    }
    return only instanceof Statement.Dump dump && names().contains(dump.alias().text())
        ? ResultPlan.of(pig.relation(dump.alias())).shape()
        : Shape.UNKNOWN;
  }

  /** Reads a text on the side, so that its parameters are not kept and its backticks do not run. */
  private static Optional<Statement> onlyStatement(Source source) {
    try {
      ScriptReader reader = new ScriptReader(source, new Parameters((command, span) -> ""));
      Optional<Statement> first = reader.hasNext() ? Optional.of(reader.next()) : Optional.empty();
      return reader.hasNext() ? Optional.empty() : first;
    } catch (DurocException e) {
      // It may need the session's parameters. If it is just wrong, running it will say so.
      return Optional.empty();
    }
  }
}
