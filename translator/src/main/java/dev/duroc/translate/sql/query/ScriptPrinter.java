package dev.duroc.translate.sql.query;

import static dev.duroc.builtin.template.TargetDialect.DUROC;
import static dev.duroc.builtin.template.TargetDialect.HIVE;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.duroc.diagnostic.Diagnostic;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;

/**
 * Prints a sequence of SQL statements, with each table's CREATE before the first statement that
 * reads it.
 */
public final class ScriptPrinter {
  private final DialectSyntax syntax;
  private final boolean withComments;
  private final SqlNameAllocator names = new SqlNameAllocator();
  private final Map<SqlTable, String> tableNames = new HashMap<>();
  private final Map<SqlTable, Runnable> undeclared = new HashMap<>();
  private final Map<String, ParsedTemplate> templates = new HashMap<>();
  private final Set<String> helpers = new LinkedHashSet<>();
  private final List<String> statements = new ArrayList<>();
  private final Map<String, Diagnostic> warnings = new LinkedHashMap<>();

  public ScriptPrinter(DialectSyntax syntax, boolean withComments) {
    this.syntax = syntax;
    this.withComments = withComments;
  }

  /** Registers a stored table that already exists, under its preferred name. */
  public void registerExisting(SqlTable table) {
    names.allocate(table.preferredName());
    tableNames.put(table, table.preferredName());
  }

  /**
   * Registers a stored table, whose CREATE is printed only if a query reads it.
   *
   * @param comments returns the comments above the CREATE, given the table's name as written in SQL
   * @param tableWarnings the {@link TranslationWarnings} to report if it is read
   * @param options the clauses that follow its column list
   */
  public void register(
      SqlTable table,
      Function<String, List<String>> comments,
      List<Diagnostic> tableWarnings,
      String options) {
    String name = names.allocate(table.preferredName());
    tableNames.put(table, name);
    String written = syntax.name(name);
    undeclared.put(
        table,
        () -> {
          tableWarnings.forEach(this::warn);
          statements.add(
              comments(comments.apply(written)) + create(written, table) + options + ";");
        });
  }

  public void query(SqlTable result) {
    statements.add(print(result, "") + ";");
  }

  /** Prints a CREATE TABLE ... AS for a stored table, which later queries may read. */
  public void createAs(SqlTable table, SqlTable result, List<String> comments) {
    String name = names.allocate(table.preferredName());
    tableNames.put(table, name);
    String query = print(result, "");
    statements.add(
        comments(comments) + "CREATE TABLE " + syntax.name(name) + " AS\n" + query + ";");
  }

  /** Prints an INSERT of each result column into the table's column of the same name. */
  public void insert(String table, SqlTable result, List<String> comments) {
    String columns =
        result.columns().stream()
            .map(column -> syntax.name(column.preferredName()))
            .collect(joining(", "));
    String insert = "INSERT INTO " + syntax.name(table) + " (" + columns + ")\n";
    String statement =
        syntax.dialect() == HIVE ? print(result, insert) : insert + print(result, "");
    statements.add(comments(comments) + statement + ";");
  }

  public void addComments(List<String> comments) {
    if (withComments && !comments.isEmpty()) {
      statements.add(comments(comments).stripTrailing());
    }
  }

  /** Keeps the first warning of each kind. */
  public void warn(Diagnostic warning) {
    warnings.putIfAbsent(TranslationWarnings.comment(warning), warning);
  }

  /** The warnings for everything printed so far. */
  public Collection<Diagnostic> warnings() {
    return warnings.values();
  }

  public String text() {
    return Stream.concat(helpers.stream(), statements.stream()).collect(joining("\n\n", "", "\n"));
  }

  DialectSyntax syntax() {
    return syntax;
  }

  ParsedTemplate template(String text) {
    return templates.computeIfAbsent(text, ParsedTemplate::new);
  }

  void define(String helper) {
    helpers.add(helper);
  }

  /** Returns a stored table's name, first printing its CREATE if necessary. */
  String declared(SqlTable table) {
    Optional.ofNullable(undeclared.remove(table)).ifPresent(Runnable::run);
    return requireNonNull(tableNames.get(table));
  }

  /** The blank line before a comment. */
  String gap() {
    return withComments ? "\n" : "";
  }

  /**
   * Formats each comment on lines of its own, so that no part of its text can escape the comment.
   */
  String comments(List<String> comments) {
    return comments.stream()
        .filter(comment -> withComments)
        .flatMap(comment -> Splitter.onPattern("\\R").splitToStream(comment))
        .map(
            line ->
                WordUtils.wrap("-- " + line, ExprPrinter.WIDTH - 5, "\n--   ", false)
                        .stripTrailing()
                    + "\n")
        .collect(joining());
  }

  private String print(SqlTable result, String beforeSelect) {
    return new QueryPrinter(this, result, names.copy()).print(result, beforeSelect);
  }

  private String create(String name, SqlTable table) {
    SqlNameAllocator taken = new SqlNameAllocator();
    List<String> columns =
        table.columns().stream()
            .map(
                column ->
                    syntax.name(taken.allocate(column.preferredName()))
                        + " "
                        + syntax.columnType(column.kind()))
            .toList();
    String start =
        (syntax.dialect() == DUROC ? "CREATE TEMPORARY TABLE " : "CREATE TABLE ") + name + " (";
    String line = start + String.join(", ", columns) + ")";
    return line.length() < ExprPrinter.WIDTH
        ? line
        : start + "\n  " + String.join(",\n  ", columns) + "\n)";
  }
}
