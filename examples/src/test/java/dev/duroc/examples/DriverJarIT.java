package dev.duroc.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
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

  private static String report(String farm) throws Exception {
    String program = "examples/src/main/java/dev/duroc/examples/FarmReport.java";
    return Build.shell(Build.ROOT, "java -cp '" + Build.DRIVER + "' " + program + " " + farm);
  }
}
