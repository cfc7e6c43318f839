package dev.duroc.translate.sql.query;

import static dev.duroc.builtin.form.Dialect.DUROC;
import static dev.duroc.builtin.form.Dialect.HIVE;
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

/** Prints statements one after another, with each table's CREATE before the first that reads it. */
public final class ScriptPrinter {
  private final Lexicon lexicon;
  private final boolean commented;
  private final Names names = new Names();
  private final Map<Table, String> tableNames = new HashMap<>();
  private final Map<Table, Runnable> undeclared = new HashMap<>();
  private final Map<String, Template> templates = new HashMap<>();
  private final Set<String> helpers = new LinkedHashSet<>();
  private final List<String> statements = new ArrayList<>();
  private final Map<String, Diagnostic> warnings = new LinkedHashMap<>();

  public ScriptPrinter(Lexicon lexicon, boolean commented) {
    this.lexicon = lexicon;
    this.commented = commented;
  }

  /** Takes in a stored table that is there already, under the name that it wishes for. */
  public void assume(Table table) {
    names.take(table.wish());
    tableNames.put(table, table.wish());
  }

  /**
   * Takes in a stored table, whose CREATE is printed if a query reads it.
   *
   * @param comments gives the comments above it, given its name as SQL writes it
   * @param doubts the {@link Warnings} that reading it calls for
   * @param options what follows its columns
   */
  public void offer(
      Table table,
      Function<String, List<String>> comments,
      List<Diagnostic> doubts,
      String options) {
    String name = names.take(table.wish());
    tableNames.put(table, name);
    String written = lexicon.name(name);
    undeclared.put(
        table,
        () -> {
          doubts.forEach(this::warn);
          statements.add(
              comments(comments.apply(written)) + create(written, table) + options + ";");
        });
  }

  public void query(Table result) {
    statements.add(print(result, "") + ";");
  }

  /** Prints a CREATE TABLE ... AS for a stored table, which later queries may read. */
  public void createAs(Table table, Table result, List<String> comments) {
    String name = names.take(table.wish());
    tableNames.put(table, name);
    String query = print(result, "");
    statements.add(
        comments(comments) + "CREATE TABLE " + lexicon.name(name) + " AS\n" + query + ";");
  }

  /** Prints an INSERT of each column of the result into the one of its name. */
  public void insert(String table, Table result, List<String> comments) {
    String columns =
        result.columns().stream().map(column -> lexicon.name(column.wish())).collect(joining(", "));
    String insert = "INSERT INTO " + lexicon.name(table) + " (" + columns + ")\n";
    String statement =
        lexicon.dialect() == HIVE ? print(result, insert) : insert + print(result, "");
    statements.add(comments(comments) + statement + ";");
  }

  public void remark(List<String> comments) {
    if (commented && !comments.isEmpty()) {
      statements.add(comments(comments).stripTrailing());
    }
  }

  /** Keeps the first warning of each kind. */
  public void warn(Diagnostic warning) {
    warnings.putIfAbsent(Warnings.comment(warning), warning);
  }

  /** The warnings about all that has been printed. */
  public Collection<Diagnostic> warnings() {
    return warnings.values();
  }

  public String text() {
    return Stream.concat(helpers.stream(), statements.stream()).collect(joining("\n\n", "", "\n"));
  }

  Lexicon lexicon() {
    return lexicon;
  }

  Template template(String text) {
    return templates.computeIfAbsent(text, Template::new);
  }

  void define(String helper) {
    helpers.add(helper);
  }

  /** The name of a stored table, which is declared now if it has not been. */
  String declared(Table table) {
    Optional.ofNullable(undeclared.remove(table)).ifPresent(Runnable::run);
    return requireNonNull(tableNames.get(table));
  }

  /** The blank line before a comment. */
  String gap() {
    return commented ? "\n" : "";
  }

  /** Each comment on lines of its own. Whatever a text holds, it stays inside the comment. */
  String comments(List<String> comments) {
    return comments.stream()
        .filter(comment -> commented)
        .flatMap(comment -> Splitter.onPattern("\\R").splitToStream(comment))
        .map(
            line ->
                WordUtils.wrap("-- " + line, ExprPrinter.WIDTH - 5, "\n--   ", false)
                        .stripTrailing()
                    + "\n")
        .collect(joining());
  }

  private String print(Table result, String beforeSelect) {
    return new QueryPrinter(this, result, names.copy()).print(result, beforeSelect);
  }

  private String create(String name, Table table) {
    Names taken = new Names();
    List<String> columns =
        table.columns().stream()
            .map(
                column ->
                    lexicon.name(taken.take(column.wish()))
                        + " "
                        + lexicon.columnType(column.kind()))
            .toList();
    String start =
        (lexicon.dialect() == DUROC ? "CREATE TEMPORARY TABLE " : "CREATE TABLE ") + name + " (";
    String line = start + String.join(", ", columns) + ")";
    return line.length() < ExprPrinter.WIDTH
        ? line
        : start + "\n  " + String.join(",\n  ", columns) + "\n)";
  }
}
