package dev.duroc.translate.script;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.catalog.TableOptions;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Feature;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.sql.Namespace;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sql.SqlPlanner;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.SqlParser;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.translate.pig.PigScript;
import dev.duroc.translate.pig.PigTranslator;
import dev.duroc.translate.pig.TrialRunner;
import dev.duroc.value.SqlTimeZone;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Translates the statements of a SQL file into one Pig Latin script. A query becomes a section that
 * ends in DUMP, a view becomes an alias, and a statement that writes rows becomes an alias and a
 * STORE. The columns of a table that has no file come from its CREATE TABLE, or else are inferred.
 */
public final class SqlScriptTranslator {
  private final PigTranslator translator;
  private final List<CommentedStatement> statements;
  private final DirectoryOverlay overlay;
  private final SqlPlanner sql;

  /** The tables that this file declares and has not yet put rows in. */
  private final Set<String> emptyTables = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  /** For each table that has no file, where its rows are assumed to be. */
  private final Map<String, String> assumedPaths = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private final Set<String> explained = new HashSet<>();

  private int sections;
  private int queries;

  private SqlScriptTranslator(
      List<Span> texts,
      SqlPlanner tables,
      SqlTimeZone zone,
      @Nullable TrialRunner textbook,
      Consumer<Diagnostic> warnings) {
    this.statements = CommentedStatement.of(texts);

    Namespace real = tables.namespace();
    overlay = new DirectoryOverlay(real.persistent(), /* headers= */ textbook == null);
    translator =
        textbook == null
            ? PigTranslator.exact(zone, overlay)
            : PigTranslator.textbook(zone, overlay, textbook, warnings);
    sql =
        new SqlPlanner(
                new Namespace(
                    new Catalog(overlay), real.temporary(), translator.tables(), real.scripts()),
                tables.cluster())
            // Pig's loaders cannot tell an empty string from NULL anyway.
            .without(Feature.EMPTY_FIELD_IS_NULL);
  }

  /**
   * Translates statements that all come from one source.
   *
   * @param store where the script stores the rows of its queries; null to DUMP them
   * @param textbook runs the trials of a script in textbook style; null for an exact script
   */
  public static PigScript translate(
      List<Span> texts,
      SqlPlanner tables,
      SqlTimeZone zone,
      @Nullable String store,
      boolean comments,
      @Nullable TrialRunner textbook,
      Consumer<Diagnostic> warnings) {
    SqlScriptTranslator file = new SqlScriptTranslator(texts, tables, zone, textbook, warnings);
    MissingTableInference inference =
        new MissingTableInference(file.sql, file.overlay, file.translator, comments, warnings);
    inference.declareMissingTables(file.statements);
    for (CommentedStatement statement : file.statements) {
      try {
        file.add(statement, store);
      } catch (DurocException e) {
        throw inference.explain(e.orAt(statement.text()));
      }
    }
    if (file.sections == 0) {
      throw Diagnostic.error(ErrorCode.INVALID_STATEMENT, "there is no query to translate")
          .toException();
    }
    return file.translator.finish(comments);
  }

  private void add(CommentedStatement commented, @Nullable String store) {
    SqlStatement statement = commented.statement();
    if (statement.querySpan().isEmpty()
        && !commentsDescribeTable(commented)
        && !(statement instanceof SqlStatement.InsertValues)) {
      translator.addHeading(commented.commentsOutside(Span.NOWHERE));
    }
    if (statement instanceof SqlStatement.Query ask) {
      query(
          ask.query().span().equals(commented.text()) ? commented.extent() : ask.query().span(),
          store);
    } else if (statement instanceof SqlStatement.CreateTable create) {
      String name = create.header().name().unquoted();
      if (commentsDescribeTable(commented)) {
        commented
            .commentsOutside(Span.NOWHERE)
            .forEach(comment -> translator.commentOnLoad(name, comment));
      }
      declare(name, create.header().toDdl(create.table().span().text()));
    } else if (statement instanceof SqlStatement.AlterTable alter
        && overlay.declaration(alter.table().unquoted()).isPresent()) {
      overlay.alter(alter.table().unquoted(), alter.toDdl());
    } else if (statement instanceof SqlStatement.CreateView create
        && create.view().script() == null) {
      define(
          commented,
          "CREATE VIEW",
          create.view().name(),
          create.view().query(),
          create.view().columns());
    } else if (statement instanceof SqlStatement.CreateTableAs create) {
      SqlToken name = create.header().name();
      String alias =
          define(
              commented,
              "CREATE TABLE",
              name,
              create.query().span(),
              Lists.transform(create.columns(), SqlToken::unquoted));
      if (!create.header().temporary()) {
        store(
            alias,
            TableDefinition.of(
                name, SqlParser.table(new Source("", "(c INT)" + create.options()).whole())));
      }
    } else if (statement instanceof SqlStatement.InsertQuery insert
        && insert.onConflict() == null) {
      insert(commented, insert);
    } else if (statement instanceof SqlStatement.InsertDirectory insert) {
      String alias =
          translator.query(
              label("INSERT OVERWRITE DIRECTORY"),
              prepare(commented, insert.query().span()),
              "result");
      translator.store(
          alias,
          insert.path().unquoted(),
          FunctionSpec.of("PigStorage", String.valueOf(TableOptions.delimiterOf(insert))));
    } else if (statement instanceof SqlStatement.LoadData load
        && emptyTables.remove(load.table().unquoted())) {
      String name = load.table().unquoted();
      String body = overlay.declaration(name).orElseThrow().body().text();
      assumedPaths.remove(name);
      overlay.declare(
          name,
          "CREATE TABLE " + load.table().text() + " " + body + "\nLOCATION " + load.path().text());
    } else if (statement instanceof SqlStatement.InsertValues insert
        && sections == 0
        && overlay.declaration(insert.table().unquoted()).isPresent()) {
      if (emptyTables.remove(insert.table().unquoted())
          || !assumedPaths.containsKey(insert.table().unquoted())) {
        translator.commentOnLoad(
            insert.table().unquoted(),
            "Pig has no INSERT, so the rows that the SQL gives this table must be in its file.");
      }
    } else if (statement instanceof SqlStatement.Drop drop) {
      drop.names().forEach(name -> translator.drop(name.unquoted()));
    } else if (statement instanceof SqlStatement.SetSettings set) {
      set.settings().forEach(SqlScriptTranslator::refuseTimeZone);
    } else if (statement instanceof SqlStatement.Dml || statement instanceof SqlStatement.Ddl) {
      throw unsupportedChange();
    }
  }

  private static void refuseTimeZone(SqlStatement.Setting setting) {
    TableSyntax.Text zone = setting.value();
    if (setting.name().value().equals("timezone")
        && zone != null
        && !zone.value().matches("(?i)UTC|GMT|[-+]?0(\\.0)?")) {
      throw Diagnostic.unsupported("translating a change of time zone")
          .at(zone.span())
          .fix("name the zone in the query, with AT TIME ZONE")
          .toException();
    }
  }

  /**
   * Whether a statement is a CREATE TABLE whose comments describe its table. The comments above the
   * first statement are assumed to describe the whole file.
   */
  private boolean commentsDescribeTable(CommentedStatement statement) {
    return statement.statement() instanceof SqlStatement.CreateTable
        && !statement.equals(statements.get(0));
  }

  private void query(Span text, @Nullable String store) {
    boolean alone = count(SqlStatement.Query.class::isInstance) == 1;
    String name = alone ? "result" : "result_" + ++queries;
    String alias =
        translator.query(label(alone ? "Query" : "Query " + queries), prepare(text), name);
    if (store == null) {
      translator.dump(alias);
    } else {
      translator.store(alias, alone ? store : store + "/" + name, null);
    }
  }

  private void declare(String name, String statement) {
    translator.drop(name);
    emptyTables.add(name);
    overlay.declare(name, statement).ifPresent(path -> assumedPaths.put(name, path));
  }

  /**
   * Translates INSERT. Pig can only write a new directory, so rows can be appended only to an empty
   * table.
   */
  private void insert(CommentedStatement statement, SqlStatement.InsertQuery insert) {
    String name = insert.table().unquoted();
    boolean empty = emptyTables.remove(name) && assumedPaths.containsKey(name);
    Optional<TableDefinition> table = overlay.declaration(name);
    List<String> columns =
        table.map(each -> Lists.transform(each.columns(), Table.Column::name)).orElse(List.of());
    boolean allColumns =
        insert.columns().isEmpty()
            || String.join(",", columns)
                .equalsIgnoreCase(
                    insert.columns().stream().map(SqlToken::unquoted).collect(joining(",")));
    if (!(insert.overwrite() || empty) || !allColumns) {
      throw unsupportedChange();
    }
    PlannedQuery query = prepare(statement, insert.query().span());
    List<String> names = query.columnNamesFor(columns, insert.table());
    table.ifPresent(each -> requireMatchingTypes(query, each));
    String alias =
        translator.table(
            label((insert.overwrite() ? "INSERT OVERWRITE " : "INSERT INTO ") + name),
            query,
            name,
            names);
    table.ifPresentOrElse(each -> store(alias, each), () -> translator.store(alias, name, null));
  }

  /**
   * Checks that the query's types match the table's. SQL would convert the values to their columns'
   * types, but STORE does not.
   */
  private void requireMatchingTypes(PlannedQuery query, TableDefinition table) {
    for (RelDataTypeField field : query.plan().getRowType().getFieldList()) {
      RelDataType wanted =
          field.getIndex() < table.columns().size()
              ? table.columns().get(field.getIndex()).type().toType(sql.cluster().getTypeFactory())
              : null;
      if (wanted == null
          || (SqlTypeUtil.isIntType(wanted) && !SqlTypeUtil.isIntType(field.getType()))
          || wanted.getFamily() != field.getType().getFamily()) {
        throw Diagnostic.error(
                ErrorCode.TYPE_MISMATCH,
                "`"
                    + query.columnNames().get(field.getIndex())
                    + "` does not fit `"
                    + table.name()
                    + "` as it is")
            .fix("select one value for each column, with a CAST to its type")
            .toException();
      }
    }
  }

  @CanIgnoreReturnValue
  private String define(
      CommentedStatement statement, String verb, SqlToken name, Span text, List<String> columns) {
    PlannedQuery query = prepare(statement, text);
    return translator.table(
        label(verb + " " + name.unquoted()),
        query,
        name.unquoted(),
        query.columnNamesFor(columns, name));
  }

  private void store(String alias, TableDefinition table) {
    FunctionSpec storer =
        table.delimiter() == null
            ? null
            : FunctionSpec.of("PigStorage", table.delimiter().toString());
    translator.store(alias, requireNonNullElse(table.location(), table.name()), storer);
  }

  private PlannedQuery prepare(CommentedStatement statement, Span query) {
    translator.addHeading(statement.commentsOutside(query));
    return prepare(query);
  }

  private PlannedQuery prepare(Span query) {
    assumedPaths.forEach(
        (name, path) -> {
          if (explained.add(name)) {
            translator.assumeOnLoad(
                name,
                "Assumed, since "
                    + name
                    + " has no file here: its rows are in "
                    + path
                    + (path.equals(name + ".csv") ? ", under a header." : "."));
          }
        });
    return sql.prepare(query);
  }

  /** Starts a section and returns its label, or null if it is the only section. */
  private @Nullable String label(String text) {
    sections++;
    return count(statement -> statement.querySpan().isPresent()) > 1 ? text : null;
  }

  private long count(Predicate<SqlStatement> predicate) {
    return statements.stream().map(CommentedStatement::statement).filter(predicate).count();
  }

  private static DurocException unsupportedChange() {
    return Diagnostic.error(ErrorCode.UNSUPPORTED, "Pig Latin cannot make this change to a table")
        .because("Pig only reads files and writes whole new ones")
        .fix("make a new table of the rows that you want, with `CREATE TABLE ... AS SELECT`")
        .toException();
  }
}
