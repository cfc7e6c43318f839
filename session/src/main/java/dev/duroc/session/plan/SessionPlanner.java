package dev.duroc.session.plan;

import dev.duroc.algebra.PlanFactories;
import dev.duroc.catalog.Catalog;
import dev.duroc.database.Database;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.explain.PigSteps;
import dev.duroc.explain.SourceStep;
import dev.duroc.explain.SqlSteps;
import dev.duroc.latin.AliasPlan;
import dev.duroc.latin.PigLatinCompiler;
import dev.duroc.latin.StatementAction;
import dev.duroc.latin.extension.UserCodeResolver;
import dev.duroc.latin.parse.MacroRegistry;
import dev.duroc.latin.parse.ScriptReader;
import dev.duroc.latin.preprocess.ScriptParameters;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.OperatorInput;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.session.result.ResultColumn;
import dev.duroc.session.result.ResultPlan;
import dev.duroc.session.result.StatementSignature;
import dev.duroc.session.workspace.Settings;
import dev.duroc.session.workspace.Workspace;
import dev.duroc.sql.Namespace;
import dev.duroc.sql.SqlPlanner;
import dev.duroc.statement.DryRunDirectory;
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
public final class SessionPlanner implements Namespace.Aliases {
  private final Database database;
  private final ScriptViewPlanner scriptViews;
  private final RelOptCluster cluster = PlanFactories.newCluster();
  private final PigLatinCompiler pig;
  private final MacroRegistry macros;
  private Consumer<Diagnostic> warnings = warning -> {};
  private Consumer<Diagnostic> notInPig = warning -> {};
  private final List<Span> history = new ArrayList<>();

  /** What the statements that were only {@linkplain #rehearse rehearsed} would have defined. */
  private @Nullable DryRunDirectory dryRunDirectory;

  public SessionPlanner(
      Workspace workspace,
      Settings settings,
      UserCode userCode,
      UserCodeResolver extensions,
      Database database,
      ScriptViewPlanner scriptViews) {
    this.scriptViews = scriptViews;
    this.database = database;
    macros = new MacroRegistry(new ImportResolver(workspace, settings, userCode)::read);
    pig =
        new PigLatinCompiler(
            cluster,
            new SessionBinderContext(
                workspace,
                workspace::directory,
                settings,
                extensions,
                this::sql,
                w -> notInPig.accept(w)),
            w -> warnings.accept(w));
  }

  public StatementAction interpret(Statement statement, Consumer<Diagnostic> warningsOfStatement) {
    warnings = warningsOfStatement;
    return pig.interpret(statement);
  }

  /** From now on, says where Pig would refuse what is accepted here. */
  public void compareWithPig(Consumer<Diagnostic> differences) {
    notInPig = differences;
  }

  public AliasPlan relation(OperatorInput input) {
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

  public MacroRegistry macros() {
    return macros;
  }

  public SqlPlanner sql() {
    Namespace real = database.namespace(this, scriptViews);
    return new SqlPlanner(
        dryRunDirectory == null ? real : real.withTemporary(new Catalog(dryRunDirectory)), cluster);
  }

  /** Checks a statement of SQL, and from now on plans as if it had run. */
  public void rehearse(Span text) {
    if (dryRunDirectory == null) {
      dryRunDirectory = new DryRunDirectory(sql().namespace().temporary().schema());
    }
    dryRunDirectory.follow(StatementParser.parse(text), sql());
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
  public List<SourceStep> stepsOf(Name name) {
    return isTable(name)
        ? SqlSteps.of(sql().table(name.text(), name.span()))
        : stepsOf(pig.relation(name));
  }

  public List<SourceStep> stepsOf(AliasPlan relation) {
    return PigSteps.of(relation.bound(), pig::plan);
  }

  public List<ResultColumn> columnsOf(String table) {
    return ResultColumn.of(sql().table(table, Span.NOWHERE).plan().getRowType());
  }

  public RelDataTypeFactory types() {
    return cluster.getTypeFactory();
  }

  public StatementSignature shapeOf(Source source) {
    Statement only = onlyStatement(source).orElse(null);
    if (only instanceof Statement.Sql) {
      SqlStatement statement = StatementParser.parse(only.span());
      if (statement instanceof SqlStatement.Ask ask && ask.wish() == SqlStatement.Wish.ROWS) {
        return ResultPlan.of(sql().prepare(ask.query())).signature();
      }
      ResultColumn text = new ResultColumn("?", types().createSqlType(SqlTypeName.VARCHAR));
      return new StatementSignature(
          List.of(), Collections.nCopies(StatementParser.parameters(only.span()).size(), text));
    }
    return only instanceof Statement.Dump dump && names().contains(dump.alias().text())
        ? ResultPlan.of(pig.relation(dump.alias())).signature()
        : StatementSignature.UNKNOWN;
  }

  /** Reads a text on the side, so that its parameters are not kept and its backticks do not run. */
  private static Optional<Statement> onlyStatement(Source source) {
    try {
      ScriptReader reader = new ScriptReader(source, new ScriptParameters((command, span) -> ""));
      Optional<Statement> first = reader.hasNext() ? Optional.of(reader.next()) : Optional.empty();
      return reader.hasNext() ? Optional.empty() : first;
    } catch (DurocException e) {
      // It may need the session's parameters. If it is just wrong, running it will say so.
      return Optional.empty();
    }
  }
}
