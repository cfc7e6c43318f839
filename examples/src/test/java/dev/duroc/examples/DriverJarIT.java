package dev.duroc.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the JDBC example in a JVM that has the driver's one jar, and nothing else. */
class DriverJarIT {
  /** All that the JVM prints, so the driver adds nothing of its own. */
  private static final String REPORT =
      """
      table meals
      table pens
      table pigs
      Damson weighs 121.0 kg
      Acorn weighs 112.5 kg
      Bramble weighs 104.0 kg
      apples was served 2 times
      barley was served 11 times
      turnips was served 5 times
      whey was served 2 times
      """;

  @Test
  void reportsOnLocalFiles() throws Exception {
    assertThat(report("examples/farm")).isEqualTo(REPORT);
  }

  @Test
  void reportsOnHdfs(@TempDir File scratch) throws Exception {
    try (MiniDFSCluster cluster =
        new MiniDFSCluster.Builder(new Configuration(), scratch).build()) {
      cluster.getFileSystem().copyFromLocalFile(new Path("farm"), new Path("/farm"));
      assertThat(report(cluster.getURI() + "/farm")).isEqualTo(REPORT);
    }
  }

  @Test
  void runsPigsClassesInSilence(@TempDir File scratch) throws Exception {
    Files.writeString(new File(scratch, "rows.csv").toPath(), "\"a,b\",1\n");
    Files.writeString(
        new File(scratch, "Main.java").toPath(),
        """
        class Main {
          public static void main(String[] script) throws Exception {
            try (var connection = java.sql.DriverManager.getConnection("jdbc:duroc:.")) {
              var rows = connection.createStatement().executeQuery(script[0]);
              rows.next();
              System.out.println(rows.getString(1));
            }
          }
        }
        """);
    String script =
        "a = LOAD 'rows.csv' USING org.apache.pig.piggybank.storage.CSVExcelStorage() AS (t:chararray);"
            + " STORE a INTO 'json' USING JsonStorage(); exec; b = LOAD 'json' USING JsonLoader(); DUMP b";
    assertThat(
            Build.shell(
                scratch.toPath(), "java -cp '" + Build.DRIVER + "' Main.java \"" + script + "\""))
        .isEqualTo("a,b\n");
  }

  private static String report(String farm) throws Exception {
    String program = "examples/src/main/java/dev/duroc/examples/FarmReport.java";
    return Build.shell(Build.ROOT, "java -cp '" + Build.DRIVER + "' " + program + " " + farm);
  }
}
