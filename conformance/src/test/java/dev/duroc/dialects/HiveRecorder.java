package dev.duroc.dialects;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Adds Hive's answer to each line of {@code hive.txt} that has none. Hive is too large a dependency
 * for the build, so the README beside that file says how to run this.
 */
public final class HiveRecorder {
  private static final String ARROW = " ⟹ ";

  private HiveRecorder() {}

  public static void main(String[] arguments) throws IOException, SQLException {
    Path file = Databases.DIRECTORY.resolve("hive.txt");
    try (Connection hive = embeddedHive(Files.createTempDirectory("hive"));
        Statement statement = hive.createStatement()) {
      for (String sql : Files.readAllLines(Databases.DIRECTORY.resolve("tables.sql"))) {
        statement.execute(sql.replaceAll(" PRIMARY KEY|;", "").replace("VARCHAR(20)", "STRING"));
      }
      List<String> lines = new ArrayList<>();
      for (String line : Files.readAllLines(file)) {
        lines.add(line.contains(ARROW) ? line : line + ARROW + answer(hive, line));
      }
      Files.write(file, lines);
    }
    // Hive leaves threads running.
    System.exit(0);
  }

  /** Hive's driver adds a fraction to whole seconds, which Hive itself does not. */
  private static String answer(Connection hive, String query) {
    return Databases.recorded(Databases.answer(hive, query)).replaceAll("(?<=:\\d\\d)\\.0\\b", "");
  }

  public static Connection embeddedHive(Path scratch) throws SQLException {
    Map.ofEntries(
            Map.entry("derby.stream.error.file", scratch + "/derby.log"),
            Map.entry("javax.jdo.option.ConnectionURL", "jdbc:derby:memory:metastore;create=true"),
            Map.entry("datanucleus.schema.autoCreateAll", "true"),
            Map.entry("hive.metastore.schema.verification", "false"),
            Map.entry("hive.metastore.warehouse.dir", scratch + "/warehouse"),
            Map.entry("hive.exec.scratchdir", scratch + "/scratch"),
            Map.entry("hive.execution.engine", "mr"),
            Map.entry("hive.exec.submit.local.task.via.child", "false"),
            Map.entry("hive.exec.counters.pull.interval", "20"),
            Map.entry("hive.auto.convert.join", "false"),
            Map.entry("hive.stats.autogather", "false"))
        .forEach(System::setProperty);
    return DriverManager.getConnection("jdbc:hive2://");
  }
}
