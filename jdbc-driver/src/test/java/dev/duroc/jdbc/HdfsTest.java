package dev.duroc.jdbc;

import static dev.duroc.jdbc.Queries.failure;
import static dev.duroc.jdbc.Queries.rows;
import static dev.duroc.jdbc.Queries.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.diagnostic.Source;
import dev.duroc.session.Host;
import dev.duroc.session.Session;
import dev.duroc.session.SessionOptions;
import dev.duroc.session.Trust;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both languages against a real HDFS, which the test starts in this JVM. */
class HdfsTest {
  @TempDir static File scratch;
  private static MiniDFSCluster cluster;
  private static String url;

  @BeforeAll
  static void startCluster() throws IOException {
    Configuration configuration = new Configuration();
    configuration.setLong("fs.trash.interval", 60);
    cluster = new MiniDFSCluster.Builder(configuration, new File(scratch, "hdfs")).build();
    url = "jdbc:duroc:" + cluster.getURI() + "/farm";
    write("/farm/pens.csv", "pen,label\n1,Orchard\n2,\"Brook, lower\"\n");
    write("/farm/meals/part-00000", "1\t5\n2\t7\n");
    write("/farm/meals/part-00001", "1\t6\n");
    write("/farm/meals/_SUCCESS", "not rows");
  }

  @AfterAll
  static void stopCluster() {
    cluster.shutdown();
  }

  @Test
  void listsTablesAndQueriesThem() throws SQLException {
    try (Connection farm = DriverManager.getConnection(url)) {
      assertThat(rows(farm.getMetaData().getTables(null, null, "%", null), "TABLE_NAME"))
          .contains("meals", "pens");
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
    assertThat(names("/farm/out")).containsExactly("totals.gz");
    assertThat(names("/farm/out/totals.gz")).containsExactly("_SUCCESS", "part-r-00000.gz");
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
        assertThat(names("/farm/json"))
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
      assertThat(names("/farm/kept")).containsExactly("_duroc", "part-000002-000000.csv");
      run(farm, "DROP TABLE kept");
    }
    assertThat(names("/farm")).doesNotContain("kept");
  }

  @Test
  void fsRmUsesTheTrash() throws Exception {
    write("/farm/old.log", "regretted");
    try (Connection farm = DriverManager.getConnection(url)) {
      run(farm, "fs -rm *.log");
    }
    assertThat(names(cluster.getFileSystem().getHomeDirectory() + "/.Trash/Current/farm"))
        .containsExactly("old.log");
  }

  @Test
  void hadoopConfDirChoosesTheDefaultFileSystem() throws IOException {
    Files.writeString(
        new File(scratch, "core-site.xml").toPath(),
        "<configuration><property><name>fs.defaultFS</name><value>%s</value></property></configuration>"
            .formatted(cluster.getURI()));
    Files.writeString(new File(scratch, "here.txt").toPath(), "local\n");
    Host host =
        new Host(scratch.toPath(), Map.of("HADOOP_CONF_DIR", scratch.getPath()), System.err);
    try (Session session =
        Session.open(
            new SessionOptions(host, ".", false, Trust.FULL, 0, Map.of(), List.of(), List.of()))) {
      String script =
          "copyFromLocal here.txt there.txt\na = LOAD 'there.txt'; STORE a INTO '/copied'";
      assertThat(session.start(new Source("test", script), failure -> {}).next()).isEmpty();
    }
    assertThat(names(cluster.getFileSystem().getHomeDirectory().toString())).contains("there.txt");
    assertThat(names("/copied")).containsExactly("_SUCCESS", "part-m-00000");
  }

  private static Stream<String> names(String directory) throws IOException {
    return Stream.of(cluster.getFileSystem().listStatus(new Path(directory)))
        .map(FileStatus::getPath)
        .map(Path::getName);
  }

  private static void write(String path, String text) throws IOException {
    try (OutputStream file = cluster.getFileSystem().create(new Path(path))) {
      file.write(text.getBytes(UTF_8));
    }
  }
}
