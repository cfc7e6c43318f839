package dev.duroc.hdfs;

import static dev.duroc.hdfs.HdfsCluster.BLOCK_BYTES;
import static dev.duroc.hdfs.HdfsCluster.path;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileLocation;
import dev.duroc.algebra.RowRange;
import dev.duroc.cli.Outcome;
import dev.duroc.conformance.UserJar;
import dev.duroc.diagnostic.Span;
import dev.duroc.format.FileRange;
import dev.duroc.format.FileSplitter;
import dev.duroc.storage.AccessControl;
import dev.duroc.storage.FileStores;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.InputFile;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import javax.management.JMException;
import javax.management.ObjectName;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.GlobalStorageStatistics;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scripts, SQL, Grunt's commands and JDBC against a real HDFS. */
@Tag("slow")
class HdfsTest {
  @TempDir static Path folder;
  private static HdfsCluster hdfs;
  private static String root;
  private static String url;

  @BeforeAll
  static void startCluster() throws IOException {
    hdfs = HdfsCluster.withOneNameNode(folder);
    root = hdfs.nodes().getURI().toString();
    url = "jdbc:duroc:" + root + "/farm";
    hdfs.write("/farm/pens.csv", "pen,label\n1,Orchard\n2,\"Brook, lower\"\n");
    hdfs.write("/farm/meals/part-00000", "1\t5\n2\t7\n");
    hdfs.write("/farm/meals/part-00001", "1\t6\n");
    hdfs.write("/farm/meals/_SUCCESS", "not rows");
  }

  @AfterAll
  static void stopCluster() {
    hdfs.close();
  }

  @Test
  void listsTablesAndQueriesThem() throws SQLException {
    try (Connection farm = DriverManager.getConnection(url)) {
      assertThat(rows(farm.getMetaData().getTables(null, null, "%", null)))
          .anyMatch(table -> table.contains("|meals|"))
          .anyMatch(table -> table.contains("|pens|"));
      assertThat(run(farm, "SELECT label FROM pens WHERE pen = 2")).containsExactly("Brook, lower");
    }
  }

  @Test
  void dumpsAndStores() throws Exception {
    try (Connection farm = DriverManager.getConnection(url)) {
      run(
          farm,
          """
          meals = LOAD 'meals/part-*0,meals/part-00001' AS (pen:int, kilos:int);
          totals = FOREACH (GROUP meals BY pen) GENERATE group, SUM(meals.kilos);
          """);
      assertThat(run(farm, "DUMP totals")).containsExactly("1|11", "2|7");
      assertThat(
              run(
                  farm,
                  "STORE totals INTO 'out/totals.gz'; back = LOAD 'out' AS (a, b); DUMP back"))
          .containsExactly("1|11", "2|7");
      assertThat(failure(farm, "STORE totals INTO 'out/totals.gz'").getSQLState())
          .isEqualTo("58P02");
      assertThat(failure(farm, "a = LOAD 'meal'; STORE a INTO 'out/lost'").getMessage())
          .contains("did you mean `meals`?");
    }
    assertThat(hdfs.names("/farm/out")).containsExactly("totals.gz");
    assertThat(hdfs.names("/farm/out/totals.gz")).containsExactly("_SUCCESS", "part-r-00000.gz");
  }

  @Test
  void loadsAndStoresThroughPigsClasses() throws Exception {
    String script =
        """
        pens = LOAD 'pens.csv' USING org.apache.pig.piggybank.storage.CSVExcelStorage(
            ',', 'YES_MULTILINE', 'UNIX', 'SKIP_INPUT_HEADER') AS (pen:int, label:chararray);
        STORE pens INTO 'json' USING JsonStorage();
        exec;
        back = LOAD 'json' USING JsonLoader();
        DUMP back
        """;
    for (String trust : List.of(";trusted=true", "")) {
      try (Connection farm = DriverManager.getConnection(url + trust)) {
        assertThat(run(farm, script)).containsExactly("1|Orchard", "2|Brook, lower");
        assertThat(hdfs.names("/farm/json"))
            .containsExactly(".pig_header", ".pig_schema", "_SUCCESS", "part-m-00000");
        run(farm, "rmf json");
      }
    }
  }

  @Test
  void twoConnectionsWriteOneTable() throws Exception {
    try (Connection farm = DriverManager.getConnection(url)) {
      run(farm, "CREATE TABLE kept (id SERIAL PRIMARY KEY, label TEXT)");
      run(farm, "INSERT INTO kept (label) SELECT label FROM pens");
      Callable<Void> writer =
          () -> {
            try (Connection other = DriverManager.getConnection(url)) {
              for (int i = 0; i < 4; i++) {
                run(other, "INSERT INTO kept (label) VALUES ('')");
              }
            }
            return null;
          };
      FutureTask<Void> second = new FutureTask<>(writer);
      new Thread(second).start();
      writer.call();
      second.get();
      run(farm, "DELETE FROM kept WHERE id = 1");
      assertThat(run(farm, "SELECT COUNT(*), SUM(id), MAX(label) FROM kept"))
          .containsExactly("9|54|Brook, lower");
      assertThat(hdfs.names("/farm/kept"))
          .containsExactly(".duroc-serials", "_duroc", "part-000001-000000.csv");
      run(farm, "DROP TABLE kept");
    }
    assertThat(hdfs.names("/farm")).doesNotContain("kept");
  }

  @Test
  void aLargeTableIsReadAsItWasWhateverIsCommittedMeanwhile() throws Exception {
    hdfs.files().mkdirs(HdfsCluster.path("/ledger"));
    String ledger = "jdbc:duroc:" + hdfs.files().getUri() + "/ledger";
    String total = "SELECT COUNT(*), SUM(n) FROM wide";
    try (Connection writer = DriverManager.getConnection(ledger);
        Connection reader = DriverManager.getConnection(ledger)) {
      run(
          writer,
          "CREATE TABLE wide AS SELECT 1 AS n, REPEAT('x', 1000) AS pad FROM GENERATE_SERIES(1, 6000)");
      run(reader, "BEGIN ISOLATION LEVEL REPEATABLE READ");
      assertThat(run(reader, total)).containsExactly("6000|6000");
      run(writer, "UPDATE wide SET n = 2");
      assertThat(run(writer, total)).containsExactly("6000|12000");
      assertThat(run(reader, total)).containsExactly("6000|6000");
      run(reader, "COMMIT AND CHAIN");
      assertThat(run(reader, total)).containsExactly("6000|12000");
      run(writer, "TRUNCATE wide");
      assertThat(run(reader, total)).containsExactly("6000|12000");

      // The hour passes, and something else is written.
      for (String folder : List.of("/ledger/", "/ledger/wide/")) {
        for (String name : hdfs.names(folder).filter(name -> name.contains("-until-")).toList()) {
          hdfs.files()
              .rename(
                  HdfsCluster.path(folder + name),
                  HdfsCluster.path(folder + name.replaceFirst("until-\\d+", "until-1")));
        }
      }
      run(writer, "CREATE TABLE other (n INT)");
      assertThat(hdfs.names("/ledger/wide")).containsExactly("_duroc", "part-000001-000000.csv");
      assertThat(hdfs.names("/ledger")).noneMatch(name -> name.startsWith(".duroc-tx-"));
      assertThatThrownBy(() -> run(reader, total))
          .hasMessageContaining("changed while it was being read");
    }
  }

  @Test
  void aTableBehindViewFsIsReplacedByOneRename(@TempDir Path client) throws Exception {
    hdfs.files().mkdirs(HdfsCluster.path("/mounted"));
    HdfsCluster.configure(
        client,
        Map.of(
            "fs.defaultFS",
            "viewfs://farm/",
            "fs.viewfs.mounttable.farm.link./db",
            hdfs.nodes().getURI() + "/mounted"));
    HdfsCluster view = new HdfsCluster(hdfs.nodes(), client);
    view.duroc("run", "--data", "/db", "-e", "CREATE TABLE t (n INT); INSERT INTO t VALUES (1);");
    long deletes = nameNodeCalls("DeleteFileOps");
    assertThat(view.duroc("run", "--data", "/db", "-e", "INSERT INTO t VALUES (2)"))
        .isEqualTo(new Outcome(0, "", ""));
    assertThat(nameNodeCalls("DeleteFileOps")).isEqualTo(deletes);
    assertThat(view.duroc("-e", "cat /db/t").out()).isEqualTo("1\n2\n");
  }

  @Test
  void aSecondUserCanWriteInASharedFolder() throws Exception {
    hdfs.files().mkdirs(HdfsCluster.path("/common"));
    hdfs.files().setPermission(HdfsCluster.path("/common"), new FsPermission("777"));
    for (String user : List.of("first", "second")) {
      PrivilegedExceptionAction<Outcome> create =
          () -> hdfs.duroc("run", "--data", "/common", "-e", "CREATE TABLE t_" + user + " (n INT)");
      assertThat(UserGroupInformation.createRemoteUser(user).doAs(create))
          .isEqualTo(new Outcome(0, "", ""));
      assertThat(hdfs.files().getFileStatus(HdfsCluster.path("/common/t_" + user)).getOwner())
          .isEqualTo(user);
    }
  }

  private static long nameNodeCalls(String counter) throws JMException {
    return (Long)
        ManagementFactory.getPlatformMBeanServer()
            .getAttribute(new ObjectName("Hadoop:service=NameNode,name=NameNodeActivity"), counter);
  }

  @Test
  void fsRmUsesTheTrash() throws Exception {
    hdfs.write("/farm/old.log", "regretted");
    try (Connection farm = DriverManager.getConnection(url)) {
      run(farm, "fs -rm *.log");
    }
    assertThat(hdfs.names(hdfs.files().getHomeDirectory() + "/.Trash/Current/farm"))
        .containsExactly("old.log");
  }

  @Test
  void relativePathsStartAtHome() throws IOException {
    Files.writeString(folder.resolve("here.txt"), "local\n");
    String script =
        "copyFromLocal here.txt there.txt\na = LOAD 'there.txt'; STORE a INTO '/copied'; pwd";
    String home = hdfs.files().getHomeDirectory().toString();
    assertThat(
            Outcome.withEnvironment(
                Map.of("PIG_CLASSPATH", "absent:" + folder), folder, "-e", script))
        .isEqualTo(new Outcome(0, home + "\n", ""));
    assertThat(hdfs.names(home)).contains("there.txt");
    assertThat(hdfs.names("/copied")).containsExactly("_SUCCESS", "part-m-00000");
    assertThat(hdfs.duroc("-e", "fs", "-cat", "hdfs:///copied/part*").out()).isEqualTo("local\n");
    assertThat(hdfs.duroc("-x", "local", "-e", "pwd").out()).isEqualTo(folder + "\n");
  }

  @Test
  void aUriNeedsNoConfiguration() {
    String script =
        """
        CREATE EXTERNAL TABLE meals (pen INT, kilos INT)
          ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' LOCATION '%1$s/farm/meals';
        SELECT SUM(kilos) AS kilos FROM meals;
        a = LOAD '%1$s/farm/meals/part-0000{1,7}'; STORE a INTO '%1$s/by-uri'; cat %1$s/by-uri
        """;
    assertThat(Outcome.of(folder, "run", "--format", "tsv", "-e", script.formatted(root)))
        .isEqualTo(new Outcome(0, "kilos\n18\n1\t6\n", ""));
    assertThat(
            Outcome.of(
                folder,
                "run",
                "--format",
                "tsv",
                "--data",
                root + "/farm",
                "-e",
                "SELECT MIN(pen) AS pen FROM pens"))
        .isEqualTo(new Outcome(0, "pen\n1\n", ""));
  }

  @Test
  void gruntsCommands() throws IOException {
    String script =
        """
        mkdir /grunt/a
        cd /grunt
        cp /farm/meals a
        mv a/meals b
        rm b/_SUCCESS
        rmf absent
        fs -mkdir -p c/d
        fs -cp b/part-* c/d
        fs -touchz c/é
        fs -mv c/? a
        ls a
        fs -chmod 600 b/part-00001
        fs -setrep 2 b/part-00001
        fs -stat '%a %r' b/part-00001
        fs -getmerge b merged
        copyToLocal b/part-00001 one
        fs -rm -r -skipTrash a c
        fs -ls -R
        """;
    String printed =
        """
        @/a/d\t<dir>
        @/a/é\t0
        Replication 2 set: @/b/part-00001
        600 2
        @/b\t<dir>
        @/b/part-00000\t8
        @/b/part-00001\t4
        """;
    assertThat(hdfs.duroc("-e", script))
        .isEqualTo(new Outcome(0, printed.replace("@", root + "/grunt"), ""));
    assertThat(folder.resolve("merged")).hasContent("1\t5\n2\t7\n1\t6\n");
    assertThat(folder.resolve("one")).hasContent("1\t6\n");
  }

  @Test
  void hadoopsShellRunsTheRest() throws IOException {
    Files.writeString(folder.resolve("more"), "more\n");
    String script =
        """
        mkdir /shell
        cd /shell
        fs -appendToFile more more log
        cat log
        fs -truncate 0 log
        fs -setfacl -m user:vet:r-- log
        fs -getfacl log
        fs -find . -name 'l*'
        """;
    assertThat(hdfs.duroc("-e", script).out())
        .startsWith("more\nmore\nTruncated " + root + "/shell/log to length: 0\n")
        .contains("user:vet:r--\n")
        .endsWith("\n" + root + "/shell/log\n");
  }

  @Test
  void otherFormatsAndCompressionsLiveThereToo() throws IOException {
    hdfs.files()
        .copyFromLocalFile(path(UserJar.LIBRARIES + "/avro-1.8.2.jar"), path("/lib/avro.jar"));
    String script =
        """
        REGISTER '%s/lib/*.jar'; REGISTER '%s/{parquet,avro-mapred}-*.jar';
        a = LOAD '/farm/meals' AS (pen:int, kilos:int); STORE a INTO 'meals.bz2';
        b = LOAD 'meals.bz2' AS (pen:int, kilos:int); STORE b INTO 'avro' USING AvroStorage(); exec;
        c = LOAD 'avro' USING AvroStorage(); STORE c INTO 'parquet' USING ParquetStorer(); exec;
        d = LOAD 'parquet' USING ParquetLoader(); e = FOREACH d GENERATE kilos; DUMP e;
        """;
    assertThat(hdfs.duroc("-e", script.formatted(root, UserJar.LIBRARIES)))
        .isEqualTo(new Outcome(0, "(5)\n(7)\n(6)\n", ""));
  }

  @Test
  void setReachesTheClient() throws IOException {
    hdfs.duroc(
        "-e",
        "a = LOAD '/farm/meals'; ls /farm\nSET dfs.replication 1; SET dfs.blocksize 2m; STORE a INTO '/thin';");
    FileStatus part = hdfs.files().getFileStatus(path("/thin/part-m-00000"));
    assertThat(part.getReplication()).isEqualTo((short) 1);
    assertThat(part.getBlockSize()).isEqualTo(2 << 20);
  }

  @Test
  void recordsThatCrossBlocksAreReadOnce() throws IOException {
    hdfs.write("/wide/plain.txt", lines("%d\t€€é\r\n"));
    hdfs.write("/wide/poems.csv", "id,poem\r\n" + lines("%d,\"€\n7,\"\"x\"\"\r\n\"\r\n"));
    String script =
        """
        SET tables.poems.quote.delim '"';
        SELECT COUNT(*) AS n, SUM(id) AS ids, COUNT(DISTINCT poem) AS poems FROM poems;
        plain = LOAD 'plain.txt' AS (id:long, text:chararray);
        sums = FOREACH (GROUP plain BY text) GENERATE group, COUNT(plain), SUM(plain.id); DUMP sums;
        """;
    assertThat(hdfs.duroc("run", "--format", "tsv", "--data", "/wide", "-e", script))
        .isEqualTo(
            new Outcome(
                0,
                "n\tids\tpoems\n40000\t799980000\t1\ngroup\t$1\t$2\n€€é\t40000\t799980000\n",
                ""));
  }

  private static String lines(String format) {
    return IntStream.range(0, 40_000).mapToObj(format::formatted).collect(joining());
  }

  @Test
  void rangesFollowBlocksAndAListingIsOneCall() throws IOException {
    hdfs.write("/many/a", "x\n".repeat(BLOCK_BYTES + 10));
    for (int i = 0; i < 20; i++) {
      hdfs.write("/many/b" + i, "y\n");
    }
    try (Storage storage =
        new Storage(new FileStores(Map.of(), Map.of()), AccessControl.trusted())) {
      for (String written : List.of("/many", "/many/*")) {
        long before = callsToNameNode();
        List<InputFile> files =
            storage.list(new FileLocation(hdfs.nodes().getURI(), written, Span.NOWHERE));
        assertThat(callsToNameNode() - before).isBetween(1L, 5L);
        assertThat(files).hasSize(21).allMatch(file -> !file.blocks().isEmpty());
        List<FileRange> ranges =
            FileSplitter.of(
                List.of(FileRange.whole(files.get(0), RowRange.PLAIN)),
                new FileFormat.Lines(),
                1 << 20,
                null,
                null);
        assertThat(ranges).extracting(FileRange::start).containsExactly(0L, 65536L, 131072L);
        assertThat(ranges)
            .allMatch(range -> range.hosts().size() == 3 && range.file().blocks().size() == 1);
      }
    }
  }

  private static long callsToNameNode() {
    return GlobalStorageStatistics.INSTANCE.get("hdfs").getLong("readOps");
  }

  private static SQLException failure(Connection connection, String text) {
    return catchThrowableOfType(SQLException.class, () -> run(connection, text));
  }

  private static List<String> run(Connection connection, String text) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.execute(text) ? rows(statement.getResultSet()) : List.of();
    }
  }

  private static List<String> rows(ResultSet result) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        row.add(result.getString(i));
      }
      rows.add(row.toString());
    }
    return rows;
  }
}
