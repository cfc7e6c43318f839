package dev.duroc.translate.script;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.duroc.algebra.RelNodes;
import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.DirectoryCatalog;
import dev.duroc.catalog.DirectorySchema;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Feature;
import dev.duroc.sql.Namespace;
import dev.duroc.sql.SearchPath;
import dev.duroc.sql.SqlPlanner;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.translate.pig.PigTranslator;
import dev.duroc.translate.pig.Style;
import dev.duroc.translate.pig.TrialRunner;
import dev.duroc.value.SqlTimeZone;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Translates the statements of a SQL file. A statement that cannot be translated is left out, with
 * a comment in its place, and the others are not affected unless they depend on it.
 */
public final class SqlScriptTranslator {
  private static final int MAX_QUOTED_LENGTH = 70;

  /** The errors after which a statement may still be valid in the database that it is for. */
  private static final ImmutableSet<ErrorCode> MAY_HAVE_RUN =
      Sets.immutableEnumSet(
          ErrorCode.SYNTAX,
          ErrorCode.UNSUPPORTED,
          ErrorCode.UNKNOWN_FUNCTION,
          ErrorCode.UNKNOWN_SCHEMA,
          ErrorCode.UNDEFINED_PARAMETER,
          ErrorCode.TYPE_MISMATCH,
          ErrorCode.BAD_VALUE,
          ErrorCode.LIMIT_EXCEEDED);

  /**
   * How to translate.
   *
   * @param store where the script stores the rows of its queries; null to DUMP them
   * @param textbook runs the trials of a script in textbook style; null for an exact script
   * @param scratch finds the rows that the file inserts; null if they are not needed
   * @param writesRows whether those rows are to be written, and not only used in trials
   */
  public record Options(
      SqlTimeZone zone,
      @Nullable String store,
      boolean comments,
      @Nullable TrialRunner textbook,
      @Nullable ScratchDatabase scratch,
      boolean writesRows) {}

  private final List<CommentedStatement> statements;

  private final FileTranslation translation;
  private final FileTables tables;
  private final MissingTableInference inference;
  private final StatementTranslator translator;
  private final HiddenChanges hidden = new HiddenChanges();
  private final List<Diagnostic> problems = new ArrayList<>();

  private SqlScriptTranslator(
      List<CommentedStatement> statements,
      SqlPlanner real,
      Options options,
      Consumer<Diagnostic> warnings) {
    this.statements = statements;
    Namespace names = real.namespace();
    TrialRunner textbook = options.textbook();
    DirectoryOverlay overlay =
        new DirectoryOverlay(
            (DirectorySchema) names.catalog().defaultSchema(), /* headers= */ textbook == null);
    Supplier<PigTranslator> translators =
        () ->
            textbook == null
                ? PigTranslator.exact(options.zone(), overlay)
                : PigTranslator.textbook(options.zone(), overlay, textbook, warnings);
    translation = new FileTranslation(translators, overlay, options.comments());
    Catalog catalog = new DirectoryCatalog(overlay);
    SearchPath path = searchPath(statements, names);
    tables =
        new FileTables(
            overlay,
            new Namespace(catalog, names.temporary(), path, Namespace.Aliases.NONE, names.scripts())
                ::tableNames,
            textbook == null ? Style.EXACT : Style.TEXTBOOK,
            options.writesRows() ? options.scratch() : null,
            new TrialRows(options.writesRows() ? null : options.scratch(), overlay));
    SqlPlanner sql =
        new SqlPlanner(
                new Namespace(catalog, names.temporary(), path, tables, names.scripts()),
                real.cluster())
            // Pig's loaders cannot tell an empty string from NULL anyway.
            .without(Feature.EMPTY_FIELD_IS_NULL)
            // A script avoids -0.0 where it would arise.
            .without(Feature.EQUAL_ZEROS);
    inference = new MissingTableInference(sql, overlay, tables, options, warnings);
    translator =
        new StatementTranslator(
            statements,
            new PartPlanner(statements, sql, tables, translation, translators.get(), warnings),
            tables,
            translation,
            options.store());
  }

  /** Whether a text has a SQL statement that is more than housekeeping. */
  public static boolean hasSql(Source file) {
    return CommentedStatement.of(SqlFileSplitter.split(file)).stream()
        .anyMatch(
            each ->
                each.kind() == SqlFileSplitter.Kind.BLOCK
                    || each.startsWith(
                        "SELECT|WITH|VALUES|TABLE|\\(|CREATE|INSERT|UPDATE|DELETE|ALTER|DECLARE|MERGE|TRUNCATE|FROM"));
  }

  /**
   * Translates a file. If nothing in it can be translated, the error is thrown.
   *
   * @param reporter receives warnings, and the error of each query that is left out
   */
  public static FileTranslation translate(
      Source file, SqlPlanner tables, Options options, Consumer<Diagnostic> reporter) {
    return new SqlScriptTranslator(
            CommentedStatement.of(
                ClauseRewriter.apply(VariableInliner.inline(SqlFileSplitter.split(file)))),
            tables,
            options,
            reporter)
        .run(reporter);
  }

  /** Translates one statement of a longer text. */
  public static FileTranslation translate(
      Span statement, SqlPlanner tables, Options options, Consumer<Diagnostic> warnings) {
    SqlFileSplitter.Piece piece = new SqlFileSplitter.Piece(SqlFileSplitter.Kind.SQL, statement);
    return new SqlScriptTranslator(CommentedStatement.of(List.of(piece)), tables, options, warnings)
        .run(warnings);
  }

  private FileTranslation run(Consumer<Diagnostic> reporter) {
    inference.declareMissingTables(statements);
    Map<Integer, Integer> rollbacks = Transactions.rollbacks(statements);
    Map<Integer, FileTables.Savepoint> savepoints = new HashMap<>();
    for (int i = -1; i < statements.size(); i++) {
      if (rollbacks.containsKey(i)) {
        tables.rollBack(requireNonNull(savepoints.get(rollbacks.get(i))));
        int line = statements.get(rollbacks.get(i) + 1).text().line();
        note(
            statements.get(i),
            "ROLLBACK: from here on, the tables are as they were before line " + line + ".");
      } else if (i >= 0) {
        i = add(i);
      }
      if (rollbacks.containsValue(i)) {
        tables.closeAll();
        savepoints.put(i, tables.savepoint());
      }
    }
    translator.finish();
    boolean hasResult =
        translation.hasOutput()
            || (translation.hasRows() && problems.stream().allMatch(Diagnostic::isWarning));
    Diagnostic failure =
        hasResult
            ? null
            : Lists.reverse(problems).stream()
                .min(Comparator.comparing(Diagnostic::isWarning))
                .orElse(
                    Diagnostic.error(
                        ErrorCode.INVALID_STATEMENT, "there is no query to translate"));
    problems.stream().filter(problem -> !problem.equals(failure)).forEach(reporter);
    if (failure != null) {
      throw (failure.isWarning()
              ? new Diagnostic(
                  ErrorCode.UNSUPPORTED,
                  failure.summary(),
                  failure.span(),
                  failure.cause(),
                  failure.fix())
              : failure)
          .toException();
    }
    return translation;
  }

  /**
   * Translates the statement at a position, and returns the position of the last that this took.
   */
  private int add(int position) {
    CommentedStatement statement = statements.get(position);
    Optional<String> useless = Housekeeping.reason(statement, statements, tables);
    if (useless.isPresent() || Transactions.isControl(statement)) {
      leaveOut(statement, useless.orElse("Pig has no transactions"));
    } else if (statement.kind() == SqlFileSplitter.Kind.BLOCK
        || statement.startsWith("(CALL|EXEC|EXECUTE)\\b")) {
      leaveOut(statement, "Pig Latin has no procedures, triggers or control flow");
      if (!hidden.define(statement)) {
        loseTablesOf(statement);
      }
    } else if (statement.startsWith("(SET|RESET|PRAGMA|ALTER\\s+SESSION)\\b")) {
      setting(statement);
    } else {
      try {
        inference.requireAnalyzed(statement);
        int taken = translator.translate(statement);
        if (statement.parsed().statement() instanceof SqlStatement.Dml) {
          statement.tablesIn(statement.text()).stream()
              .limit(1)
              .flatMap(table -> hidden.triggeredBy(table).stream())
              .forEach(other -> tables.lose(other, statement.text()));
        }
        return position + taken - 1;
      } catch (DurocException e) {
        if (e.diagnostic().code() == ErrorCode.CANCELLED) {
          throw e;
        }
        failed(statement, inference.explain(e.orAt(statement.text())).diagnostic());
      }
    }
    return position;
  }

  /** A setting that would change the results of later queries stops the translation. */
  private void setting(CommentedStatement statement) {
    try {
      if (statement.parsed().statement() instanceof SqlStatement.SetSettings set) {
        set.settings().forEach(SqlScriptTranslator::refuseTimeZone);
      }
    } catch (DurocException e) {
      if (e.diagnostic().code() != ErrorCode.SYNTAX
          && !statement.startsWith(
              "ALTER\\s+SESSION\\s+SET\\s+(?!NLS_(SORT|COMP|NUMERIC)|TIME_ZONE)")) {
        throw e;
      }
    }
    leaveOut(statement, "it is a setting of the database");
  }

  private static void refuseTimeZone(SqlStatement.Setting setting) {
    TableSyntax.Text zone = setting.value();
    if (setting.name().value().equals("timezone")
        && zone != null
        && !zone.value().matches("(?i)UTC|GMT|[-+]?0+([.:]0+)?|@.*")) {
      throw Diagnostic.unsupported("translating a change of time zone")
          .at(zone.span())
          .fix("name the zone in the query, with AT TIME ZONE")
          .toException();
    }
  }

  private void failed(CommentedStatement statement, Diagnostic error) {
    boolean isQuery = statement.isQuery();
    boolean hasQuery =
        isQuery || statement.startsWith("(?s)(CREATE|INSERT\\s+OVERWRITE)\\b.*\\bSELECT\\b");
    List<String> lines = new ArrayList<>(statement.commentsOutside(statement.text()));
    if (isQuery) {
      lines.add(0, PigTranslator.heading(translator.labelOf(statement)));
    }
    lines.add(
        "Left out: "
            + error.summary()
            + (error.cause() == null ? "." : " (" + error.cause() + ")."));
    statement.text().text().lines().forEach(line -> lines.add("  " + line.stripTrailing()));
    translation.addComments(lines);
    if (isQuery) {
      translation.nameLatest(translator.fileNameOf(statement));
    }
    problems.add(hasQuery ? error : error.asWarning());
    if (MAY_HAVE_RUN.contains(error.code())
        || statement.startsWith("CREATE")
        || hidden.tablesChangedBy(statement.code()).stream().anyMatch(inference::isGuessed)) {
      loseTablesOf(statement);
    }
  }

  /** Records that the tables that a statement changes can no longer be read. */
  private void loseTablesOf(CommentedStatement statement) {
    for (String table : hidden.tablesChangedBy(statement.code())) {
      if (statement.startsWith("INSERT|LOAD|COPY|BULK")
          && tables.isOpen(table)
          && !tables.writesRowsOf(table)) {
        tables.fill(table);
      } else if (!statement.startsWith("CREATE") || !inference.isGuessed(table)) {
        tables.lose(table, statement.text());
        if (statement.code().stream().anyMatch(token -> token.is("DELETE", "TRUNCATE"))
            && !statement.startsWith("ALTER|CREATE")) {
          tables.referencesTo(table).stream()
              .flatMap(keys -> keys.reachedByDelete().stream())
              .forEach(child -> tables.lose(child.name(), statement.text()));
        }
      }
    }
  }

  private void leaveOut(CommentedStatement statement, String reason) {
    String text = statement.text().text().replaceAll("\\s+", " ");
    note(
        statement,
        "Left out, since " + reason + ": " + StringUtils.abbreviate(text, MAX_QUOTED_LENGTH));
  }

  private void note(CommentedStatement statement, String line) {
    translation.addComments(
        RelNodes.concat(statement.commentsOutside(statement.text()), List.of(line)));
  }

  /**
   * The schemas that a file chooses with USE, where they exist, and then the data directory, in
   * which its own tables are. Other qualifiers are those of another database.
   */
  private static SearchPath searchPath(List<CommentedStatement> statements, Namespace names) {
    List<String> schemas = new ArrayList<>(names.path().schemas());
    for (CommentedStatement statement : statements) {
      if (statement.startsWith("USE|SET|\\\\c")
          && statement.ifValid().orElse(null) instanceof SqlStatement.Use use) {
        schemas.addAll(0, use.schemas());
      }
    }
    schemas.add(Catalog.SCHEMA);
    return new SearchPath(schemas, SearchPath.Qualifiers.IGNORED_IF_UNKNOWN);
  }
}
