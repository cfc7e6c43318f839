package dev.duroc.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.duroc.dialects.HiveRecorder;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs each line of its input on Hive or on Spark, and answers with a line. See {@link Peer}. */
public final class PeerShell {
  static final String ROWS = "rows ";
  static final String ROW_END = "\36";

  private interface Engine {
    List<String> run(String sql) throws Exception;
  }

  private PeerShell() {}

  /** With a port, starts Hive and a metastore server there. With none, starts Spark. */
  public static void main(String[] arguments) throws Exception {
    PrintStream answers = System.out;
    System.setOut(System.err);
    Engine engine = arguments.length == 0 ? spark() : hive(arguments[0]);
    BufferedReader statements = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String sql; (sql = statements.readLine()) != null; ) {
      try {
        answers.println(
            engine.run(sql).stream().map(row -> row + ROW_END).collect(joining("", ROWS, "")));
      } catch (Exception e) {
        answers.println((e + " " + e.getCause()).replace('\n', ' '));
      }
    }
    // Both leave threads running.
    System.exit(0);
  }

  private static Engine hive(String port) throws SQLException {
    Connection hive = HiveRecorder.embeddedHive(Path.of("").toAbsolutePath());
    // This creates the metastore's own tables, before the server shares them.
    hive.createStatement().execute("SHOW TABLES");
    System.setProperty("metastore.thrift.bind.host", "127.0.0.1");
    new Thread(
            () -> {
              try {
                Class.forName("org.apache.hadoop.hive.metastore.HiveMetaStore")
                    .getMethod("main", String[].class)
                    .invoke(null, (Object) new String[] {"-p", port});
              } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
              }
            })
        .start();
    return sql -> {
      List<String> rows = new ArrayList<>();
      try (Statement statement = hive.createStatement()) {
        for (ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
            result != null && result.next(); ) {
          List<String> fields = new ArrayList<>();
          while (fields.size() < result.getMetaData().getColumnCount()) {
            fields.add(result.getString(fields.size() + 1));
          }
          rows.add(String.join("|", fields));
        }
      }
      return rows;
    };
  }

  private static Engine spark() throws ReflectiveOperationException {
    Map.of(
            "spark.master",
            "local[1]",
            "spark.driver.host",
            "127.0.0.1",
            "spark.ui.enabled",
            "false",
            "spark.sql.shuffle.partitions",
            "1")
        .forEach(System::setProperty);
    Object builder =
        Class.forName("org.apache.spark.sql.SparkSession").getMethod("builder").invoke(null);
    Object session = builder.getClass().getMethod("getOrCreate").invoke(builder);
    return sql -> {
      Object result = session.getClass().getMethod("sql", String.class).invoke(session, sql);
      List<String> rows = new ArrayList<>();
      for (Object row : (List<?>) result.getClass().getMethod("collectAsList").invoke(result)) {
        rows.add((String) row.getClass().getMethod("mkString", String.class).invoke(row, "|"));
      }
      return rows;
    };
  }
}
