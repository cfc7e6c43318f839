package dev.duroc.translate.script;

import com.google.common.collect.Iterables;
import dev.duroc.catalog.RelationName;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.DialectHints;
import dev.duroc.sql.Namespace;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sql.SqlPlanner;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.SqlParser;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.ViewDefinition;
import dev.duroc.translate.pig.PigTranslator;
import dev.duroc.translate.pig.Section;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.calcite.util.Util;

/** Adds the parts of a file's script, and keeps the tables and views that they read up to date. */
final class PartPlanner {
  private final List<CommentedStatement> statements;
  private final SqlPlanner sql;
  private final FileTables tables;
  private final FileTranslation translation;

  /** A script that is never printed, in which each part is tried first. */
  private final PigTranslator trial;

  private final Consumer<Diagnostic> warnings;

  PartPlanner(
      List<CommentedStatement> statements,
      SqlPlanner sql,
      FileTables tables,
      FileTranslation translation,
      PigTranslator trial,
      Consumer<Diagnostic> warnings) {
    this.warnings = warnings;
    this.statements = statements;
    this.sql = sql;
    this.tables = tables;
    this.translation = translation;
    this.trial = trial;
  }

  /** Plans a query of a statement over the tables as they now are. */
  PlannedQuery plan(CommentedStatement statement, Span query) {
    return plan(statement, SqlParser.query(query));
  }

  PlannedQuery plan(CommentedStatement statement, ParsedSql query) {
    statement.tablesIn(query.span()).forEach(name -> read(name, statement));
    PlannedQuery planned = sql.prepare(query);
    DialectHints.warning(planned).ifPresent(warnings);
    return planned;
  }

  ChangePlanner changes(CommentedStatement statement, SqlToken table) {
    return new ChangePlanner(
        sql, statement.parsed(), table, tables.declaration(table.unquoted()).orElse(null));
  }

  /** Adds a part whose rows no later part reads. It reads the named tables. */
  void addResult(
      ScriptPart.Heading heading,
      PlannedQuery plan,
      List<String> inputs,
      String alias,
      ScriptPart.Output output) {
    add(
        new ScriptPart(
            heading.and(tables.caveats(inputs)),
            tables.inputs(plan, inputs),
            new Section(plan, alias, null),
            output));
  }

  /** Adds a part whose rows later parts read as a table. */
  void addTable(
      String name,
      List<String> columns,
      ScriptPart.Heading heading,
      PlannedQuery plan,
      List<String> inputs,
      String alias,
      ScriptPart.Output output) {
    ScriptPart part =
        new ScriptPart(
            heading.and(tables.caveats(inputs)),
            tables.inputs(plan, inputs),
            new Section(plan, alias, columns),
            output);
    add(part);
    tables.define(name, part);
  }

  /** Defines a view. It does not settle the files of its tables, which may still get rows. */
  void addView(CommentedStatement statement, ScriptPart.Heading heading) {
    ViewDefinition view = ((SqlStatement.CreateView) statement.parsed().statement()).view();
    String name = view.name().unquoted();
    List<String> inputs = statement.tablesIn(view.query());
    inputs.forEach(tables::requireKnownRows);
    PlannedQuery plan = sql.prepare(view.query());
    tables.forgetChanges(name);
    addTable(
        name,
        plan.columnNamesFor(view.columns(), view.name()),
        heading,
        plan,
        inputs,
        name,
        ScriptPart.Output.NONE);
    tables.markView(name, statement, inputs);
  }

  /** Brings a table or a view up to date for a statement that reads it. */
  void read(String name, CommentedStatement reader) {
    read(name, reader, new TreeSet<>(String.CASE_INSENSITIVE_ORDER));
  }

  private void read(String name, CommentedStatement reader, Set<String> seen) {
    if (!seen.add(name)) {
      return;
    }
    tables.requireKnownRows(name);
    tables.inputsOf(name).forEach(input -> read(input, reader, seen));
    tables
        .outdatedView(name)
        .ifPresent(
            view ->
                addView(
                    view,
                    new ScriptPart.Heading(
                        "The view " + name + ", over the tables as they now are", List.of())));
    if (!tables.isOpen(name) || !tables.isEmpty(name) || !isFilledAfter(reader, name)) {
      tables.close(name);
    } else if (!tables.isDerived(name)) {
      PlannedQuery plan = changes(reader, tables.spelling(name)).none();
      addTable(
          name,
          plan.columnNames(),
          new ScriptPart.Heading(name + ", before its rows are inserted", List.of()),
          plan,
          List.of(),
          "empty_" + name,
          ScriptPart.Output.NONE);
    }
  }

  /** Whether the next statement that changes the rows of a table, or drops it, inserts VALUES. */
  private boolean isFilledAfter(CommentedStatement reader, String name) {
    return Util.skip(statements, reader.position()).stream()
        .filter(
            each ->
                each.startsWith("INSERT|UPDATE|DELETE|TRUNCATE|DROP|LOAD|CREATE\\s+TABLE")
                    && each.ifValid().isPresent())
        .filter(each -> name.equalsIgnoreCase(Iterables.getFirst(each.tablesIn(each.text()), null)))
        .findFirst()
        .filter(each -> each.parsed().statement() instanceof SqlStatement.InsertValues)
        .isPresent();
  }

  private void add(ScriptPart part) {
    part.writeTo(trial, /* labelled= */ true, /* withOutput= */ true);
    translation.add(part);
  }

  /** Whether a statement's table is in a subfolder of the data directory. */
  boolean changesOtherSchema(SqlStatement statement) {
    Namespace names = sql.namespace();
    return statement
        .target()
        .map(RelationName::of)
        .flatMap(names::qualifiedSchema)
        .filter(schema -> !schema.equals(names.catalog().defaultSchema()))
        .isPresent();
  }
}
