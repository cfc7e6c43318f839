package dev.duroc.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs a translation on a database, and gives the rows of all its queries as text. */
final class SqlEngines {
  private static final Pattern CREATE = Pattern.compile("CREATE (?:TEMPORARY )?TABLE (\\S+) \\(");

  private SqlEngines() {}

  /**
   * Runs a script of Duroc's dialect.
   *
   * @param inserts gets an INSERT of the rows of each table that a LOAD has filled, in order
   */
  static List<List<String>> onDuroc(Path data, String script, List<String> inserts)
      throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (Connection duroc = DriverManager.getConnection("jdbc:duroc:" + data)) {
      for (String statement : statements(script)) {
        rows.addAll(run(duroc, statement));
        Matcher create = CREATE.matcher(statement);
        if (create.lookingAt()) {
          inserts.add(
              run(duroc, "SELECT * FROM " + create.group(1)).stream()
                  .map(
                      row ->
                          row.stream()
                              .map(
                                  value ->
                                      value == null ? "NULL" : "'" + value.replace("'", "''") + "'")
                              .collect(joining(", ", "(", ")")))
                  .collect(joining(", ")));
        }
      }
    }
    return rows;
  }

  static List<List<String>> onDuckDb(Connection duckDb, String script, List<String> inserts)
      throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    run(duckDb, "BEGIN");
    try {
      for (String statement : filled(script, inserts)) {
        rows.addAll(run(duckDb, statement));
      }
    } finally {
      run(duckDb, "ROLLBACK");
    }
    return rows;
  }

  /** Runs a script through psql, in a transaction that is never committed. */
  static List<List<String>> onPostgresql(String psql, String script, List<String> inserts)
      throws IOException, InterruptedException, SQLException {
    List<String> command = new ArrayList<>(Splitter.on(' ').splitToList(psql));
    command.addAll(List.of("-XqAt0", "-F", "\u001f", "-v", "ON_ERROR_STOP=1"));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    try (OutputStream input = process.getOutputStream()) {
      input.write(("BEGIN;\n" + String.join("\n", filled(script, inserts))).getBytes(UTF_8));
    }
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new SQLException(output);
    }
    List<String> lines = Splitter.on('\0').splitToList(output);
    return lines.subList(0, lines.size() - 1).stream()
        .map(Splitter.on('\u001f')::splitToList)
        .toList();
  }

  private static List<String> filled(String script, List<String> inserts) {
    Deque<String> rows = new ArrayDeque<>(inserts);
    List<String> statements = new ArrayList<>();
    for (String statement : statements(script)) {
      statements.add(statement);
      Matcher create = CREATE.matcher(statement);
      String values = create.lookingAt() && !rows.isEmpty() ? rows.remove() : "";
      if (!values.isEmpty()) {
        statements.add("INSERT INTO " + create.group(1) + " VALUES " + values + ";");
      }
    }
    return statements;
  }

  private static List<String> statements(String script) {
    return Splitter.on("\n\n").splitToList(script);
  }

  private static List<List<String>> run(Connection connection, String sql) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
      while (result != null && result.next()) {
        List<String> row = new ArrayList<>();
        while (row.size() < result.getMetaData().getColumnCount()) {
          row.add(result.getString(row.size() + 1));
        }
        rows.add(row);
      }
    }
    return rows;
  }
}
