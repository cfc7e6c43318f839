package dev.duroc.crash;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.crash.FaultyDisk.Fault;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Source;
import dev.duroc.hdfs.HdfsCluster;
import dev.duroc.session.ScriptExecution;
import dev.duroc.session.Session;
import dev.duroc.session.result.CellText;
import dev.duroc.session.result.Result;
import dev.duroc.session.result.RowsResult;
import dev.duroc.session.result.TableInfo;
import dev.duroc.session.workspace.HostProcess;
import dev.duroc.session.workspace.SessionOptions;
import dev.duroc.session.workspace.TrustLevel;
import dev.duroc.sqllexer.Quoting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.io.file.PathUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Stops each kind of change at every file operation in turn. A new session must then see all of the
 * change or none, and be able to write. On HDFS they take five minutes in all, so only the
 * transaction is run, unless {@code -Dcrashes} is {@code all} or a regular expression that picks
 * others.
 */
@Tag("slow")
class CrashTest {
  private static final String TABLES =
      """
      CREATE TABLE farm (id SERIAL PRIMARY KEY, name TEXT);
      CREATE TABLE pig (id INT PRIMARY KEY, farm INT REFERENCES farm ON DELETE CASCADE, kg INT);
      INSERT INTO farm (name) VALUES ('north'), ('south');
      INSERT INTO pig VALUES (1, 1, 80), (2, 2, 95);
      CREATE VIEW heavy AS SELECT id FROM pig WHERE kg > 90;
      CREATE SCHEMA old;
      CREATE TABLE old.pig AS SELECT * FROM pig;
      """;

  private static final String TRANSACTION =
      """
      BEGIN;
      INSERT INTO farm (name) VALUES ('east');
      UPDATE pig SET farm = 3;
      ALTER TABLE pig ADD COLUMN tag TEXT DEFAULT 'none';
      COMMIT;
      """;

  private static final ImmutableList<String> CHANGES =
      ImmutableList.of(
          TRANSACTION,
          "INSERT INTO pig VALUES (3, 1, 70)",
          "INSERT INTO farm (name) SELECT name FROM farm",
          "INSERT INTO pig VALUES (1, 1, 1), (3, 1, 1) ON CONFLICT (id) DO UPDATE SET kg = 0",
          "INSERT OVERWRITE pig SELECT id + 2, farm, kg FROM pig",
          "UPDATE pig SET kg = kg + 1",
          "DELETE FROM farm WHERE id = 1",
          "MERGE INTO pig USING old.pig o ON pig.id = o.id + 1 WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (9, 1, 1)",
          "TRUNCATE farm CASCADE",
          "COPY pig FROM stdin;\n3\t1\t70\n\\.\n",
          "rows = SELECT id + 2 AS id, farm, kg FROM pig; STORE rows INTO 'pig' USING HCatStorer();",
          "CREATE TABLE sty (id INT)",
          "CREATE TABLE sty AS SELECT * FROM pig",
          "CREATE OR REPLACE TABLE old.pig AS SELECT id FROM old.pig",
          "CREATE VIEW light AS SELECT id FROM pig WHERE kg < 90",
          "CREATE UNIQUE INDEX one_name ON farm (name)",
          "CREATE SCHEMA young",
          "ALTER TABLE pig RENAME TO hog",
          "ALTER TABLE pig RENAME COLUMN kg TO weight",
          "ALTER TABLE farm DROP COLUMN name",
          "ALTER TABLE old.pig ALTER COLUMN kg TYPE TEXT USING kg || ' kg'",
          "DROP TABLE pig CASCADE",
          "DROP SCHEMA old CASCADE");

  @TempDir Path folder;
  private Map<String, String> environment = Map.of();
  private int copies;

  /** Copies a data directory, and returns the copy's location. */
  private interface Copier {
    String copy(String name) throws IOException;
  }

  @ParameterizedTest
  @EnumSource
  void onALocalDisk(Fault fault) throws IOException {
    Path original = withTables();
    for (String change : CHANGES) {
      stopEverywhere(change, fault, localCopier(original));
    }
  }

  @ParameterizedTest
  @EnumSource
  void whileTheFirstFormatIsMigrated(Fault fault) throws IOException {
    stopEverywhere(
        "BEGIN; CREATE TABLE sty (id INT); INSERT INTO sty VALUES (1); COMMIT;",
        fault,
        localCopier(Path.of("src/test/released/format-1/db")));
  }

  @Test
  void onHdfs() throws IOException {
    Path original = withTables();
    try (HdfsCluster hdfs = HdfsCluster.withOneDataNode(folder)) {
      environment = Map.of("HADOOP_CONF_DIR", folder.toString());
      FileSystem files = hdfs.files();
      // A large part is not replaced, but retired.
      Path large = Files.createDirectory(folder.resolve("large"));
      run(large.toString(), "CREATE TABLE t AS SELECT 1 AS n, REPEAT('x', 300000) AS pad");
      stopEverywhere("UPDATE t SET n = 2", Fault.CRASH, hdfsCopier(large, files));
      Copier small = hdfsCopier(original, files);
      for (Fault fault : Fault.values()) {
        for (String change : changesOnHdfs()) {
          System.out.println(fault + ": " + change.lines().findFirst().orElseThrow());
          stopEverywhere(change, fault, small);
        }
      }
    }
  }

  private void stopEverywhere(String change, Fault fault, Copier copier) throws IOException {
    String data = copier.copy("copy" + copies++);
    List<String> before = contents(data);
    run(data, change);
    List<String> after = contents(data);
    assertThat(after).as(change).isNotEqualTo(before);

    for (int successes = 0; ; successes++) {
      data = copier.copy("copy" + copies++);
      FaultyDisk disk = new FaultyDisk(fault, successes);
      boolean succeeded = succeeds(data, change, disk);
      String stop = fault + " after " + successes + " operations of " + change;
      try (Session next = Session.open(options(data))) {
        List<String> seen = contents(next);
        if (fault == Fault.CRASH && !succeeded) {
          assertThat(seen).as(stop).isIn(before, after);
        } else {
          assertThat(seen).as(stop).isEqualTo(succeeded ? after : before);
        }
        run(next, "CREATE TABLE probe AS SELECT 1 AS n; DROP TABLE probe;");
        assertThat(contents(next)).as("a write after a " + stop).isEqualTo(seen);
      }
      if (!disk.hasFailed()) {
        assertThat(successes).as(change).isPositive();
        return;
      }
    }
  }

  private boolean succeeds(String data, String change, FaultyDisk disk) {
    try (Session session = Session.open(options(data), disk::wrap)) {
      run(session, change);
      return true;
    } catch (DurocException e) {
      assertThat(disk.hasFailed()).as("%s: %s", change, e).isTrue();
      return false;
    }
  }

  private List<String> contents(String data) {
    try (Session session = Session.open(options(data))) {
      return contents(session);
    }
  }

  /** The schemas, and each table's name, columns, keys and rows. */
  private static List<String> contents(Session session) {
    List<String> lines = new ArrayList<>(session.schemas());
    lines.addAll(run(session, "SHOW KEYS"));
    for (TableInfo table : session.tables()) {
      String name = Quoting.identifier(table.schema()) + "." + Quoting.identifier(table.name());
      lines.add(name);
      lines.addAll(run(session, "SELECT * FROM " + name));
    }
    return lines;
  }

  private Path withTables() throws IOException {
    Path original = Files.createDirectory(folder.resolve("original"));
    run(original.toString(), TABLES);
    return original;
  }

  private static List<String> changesOnHdfs() {
    String wanted = System.getProperty("crashes", "BEGIN");
    List<String> changes =
        CHANGES.stream()
            .filter(Pattern.compile(wanted.equals("all") ? "" : wanted).asPredicate())
            .toList();
    assertThat(changes).isNotEmpty();
    return changes;
  }

  private static Copier hdfsCopier(Path original, FileSystem files) {
    return name -> {
      FileUtil.copy(
          original.toFile(),
          files,
          HdfsCluster.path("/" + name),
          /* deleteSource= */ false,
          files.getConf());
      return files.getUri() + "/" + name;
    };
  }

  private Copier localCopier(Path original) {
    return name -> {
      PathUtils.copyDirectory(original, Files.createDirectory(folder.resolve(name)));
      return folder.resolve(name).toString();
    };
  }

  private void run(String data, String script) {
    try (Session session = Session.open(options(data))) {
      run(session, script);
    }
  }

  @CanIgnoreReturnValue
  private static List<String> run(Session session, String script) {
    List<String> lines = new ArrayList<>();
    ScriptExecution execution =
        session.start(
            new Source("test", script),
            problem -> {
              if (!problem.diagnostic().isWarning()) {
                throw problem;
              }
            });
    for (Optional<Result> next = execution.next(); next.isPresent(); next = execution.next()) {
      if (next.get() instanceof RowsResult rows) {
        try (rows) {
          lines.add(CellText.names(rows).toString());
          for (Object[] row = rows.next(); row != null; row = rows.next()) {
            lines.add(CellText.of(rows, row).toString());
          }
        }
      }
    }
    return lines.stream().sorted().toList();
  }

  private SessionOptions options(String data) {
    return SessionOptions.of(
        new HostProcess(folder, environment, System.err), data, TrustLevel.CONFINED);
  }
}
