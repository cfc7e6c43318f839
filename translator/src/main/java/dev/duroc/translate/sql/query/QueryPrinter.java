package dev.duroc.translate.sql.query;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Prints one query, with a WITH that defines each table before the first that reads it. */
final class QueryPrinter {
  private final ScriptPrinter script;
  private final UsedColumns usage;
  private final SqlNameAllocator names;
  private final Map<SqlTable, String> tableNames = new HashMap<>();
  private final Map<SqlColumn, String> columnNames = new HashMap<>();
  private final List<String> definitions = new ArrayList<>();
  private final Set<String> said = new HashSet<>();

  QueryPrinter(ScriptPrinter script, SqlTable result, SqlNameAllocator taken) {
    this.script = script;
    this.usage = new UsedColumns(result);
    this.names = taken;
  }

  /**
   * The query, without a semicolon.
   *
   * @param beforeSelect what stands between the WITH and the last SELECT
   */
  String print(SqlTable result, String beforeSelect) {
    String select = String.join("\n", clauses(result, Map.of(), 0));
    String with =
        definitions.isEmpty()
            ? ""
            : "WITH\n" + String.join(",\n" + script.gap(), definitions) + "\n" + script.gap();
    return with + comments(result) + beforeSelect + select;
  }

  ScriptPrinter script() {
    return script;
  }

  UsedColumns usage() {
    return usage;
  }

  /** The name of a table, which is defined now if it has not been. */
  String nameOf(SqlTable table) {
    String known = tableNames.get(table);
    if (known != null) {
      return known;
    }
    String name = table.wish();
    if (table.role() == SqlTable.Role.NAMED) {
      String body = String.join("\n  ", clauses(table, Map.of(), 2));
      name = names.take(name);
      definitions.add(comments(table) + script.syntax().name(name) + " AS (\n  " + body + "\n)");
    } else {
      name = table.role() == SqlTable.Role.STORED ? script.declared(table) : name;
      nameColumns(table);
    }
    tableNames.put(table, name);
    return name;
  }

  String nameOf(SqlColumn column) {
    return requireNonNull(columnNames.get(column));
  }

  /** A table where it is read, on one line if it is short. */
  String parenthesized(SqlTable table, Map<FromItem, String> outer, int indent) {
    List<String> clauses = clauses(table, outer, indent + 2);
    String line = "(" + String.join(" ", clauses) + ")";
    String lineBreak = "\n" + " ".repeat(indent + 2);
    return indent + line.length() <= ExprPrinter.WIDTH * 3 / 4
        ? line
        : "(" + lineBreak + String.join(lineBreak, clauses) + "\n" + " ".repeat(indent) + ")";
  }

  private List<String> clauses(SqlTable table, Map<FromItem, String> outer, int indent) {
    List<String> clauses = new ArrayList<>();
    for (int branch = 0; branch < table.branches().size(); branch++) {
      SelectPrinter select = new SelectPrinter(this, table, branch, outer, indent);
      nameColumns(table);
      if (branch > 0) {
        clauses.add("UNION ALL");
      }
      clauses.addAll(select.clauses());
      table.branches().get(branch).warnings().forEach(script::warn);
    }
    return clauses;
  }

  private void nameColumns(SqlTable table) {
    SqlNameAllocator taken = new SqlNameAllocator();
    for (SqlColumn column : usage.columnsOf(table)) {
      columnNames.put(column, taken.take(columnNames.getOrDefault(column, column.wish())));
    }
  }

  private String comments(SqlTable table) {
    List<String> lines = new ArrayList<>();
    table
        .branches()
        .forEach(select -> select.quotes().stream().filter(said::add).forEach(lines::add));
    table
        .branches()
        .forEach(select -> select.notes().stream().filter(said::add).forEach(lines::add));
    table.branches().stream()
        .flatMap(select -> select.warnings().stream())
        .map(TranslationWarnings::comment)
        .filter(said::add)
        .forEach(lines::add);
    return script.comments(lines);
  }
}
