package dev.duroc.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.tools.ToolProvider;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.Tag;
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
  @Tag("slow")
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

  @Test
  void showsAToolNothingButTheDriver() throws Exception {
    try (ZipFile jar = new ZipFile(Build.DRIVER.toFile())) {
      List<String> files =
          jar.stream().filter(it -> !it.isDirectory()).map(ZipEntry::getName).toList();
      assertThat(files)
          .filteredOn(name -> !name.startsWith("DUROC-INF/"))
          .allMatch(
              name ->
                  name.matches(
                      "dev/duroc/jdbc/[\\w$]+\\.class|META-INF/([A-Z].*|licenses/.*|services/java.sql.Driver)"));
      assertThat(files).noneMatch(name -> name.startsWith("DUROC-INF/org/eclipse/jetty/"));
    }
  }

  /** The tool's own libraries are stood in for by files that fail if they are loaded. */
  @Test
  void livesBesideOtherLibrariesAndLeavesNoTrace(@TempDir File scratch) throws Exception {
    for (String taken :
        List.of(
            "com/google/common/collect/ImmutableList",
            "org/apache/calcite/rel/RelNode",
            "org/slf4j/Logger",
            "org/apache/log4j/Logger",
            "org/apache/logging/log4j/Logger",
            "org/apache/pig/EvalFunc")) {
      File file = new File(scratch, "libraries/" + taken + ".class");
      Files.createDirectories(file.getParentFile().toPath());
      Files.writeString(file.toPath(), "another version");
    }
    assertThat(
            asTool(
                scratch,
                "jdbc:duroc:" + Build.ROOT + "/examples/farm",
                "CREATE TEMP TABLE t AS SELECT name FROM pigs ORDER BY id",
                "SELECT * FROM t",
                "a = LOAD 'meals.tsv' AS (pig:int); b = FOREACH (GROUP a ALL) GENERATE COUNT(org.apache.pig.piggybank.evaluation.Stitch(a, a)); DUMP b"))
        .isEqualTo("Acorn\n20\n");
    assertThat(new File(scratch, "tmp")).isEmptyDirectory();
  }

  @Test
  void runsAFunctionFromTheToolsClassPathIfTrusted(@TempDir File scratch) throws Exception {
    java.nio.file.Path source =
        Files.writeString(
            new File(scratch, "Oink.java").toPath(),
            """
            public class Oink extends org.apache.pig.EvalFunc<String> {
              public String exec(org.apache.pig.data.Tuple input) { return "oink"; }
            }""");
    String libraries = new File(scratch, "libraries").toString();
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-d", libraries, source.toString()))
        .isZero();
    String url = "jdbc:duroc:" + Build.ROOT + "/examples/farm;trusted=true";
    assertThat(
            asTool(
                scratch,
                url,
                "a = LOAD 'meals.tsv'; b = FOREACH a GENERATE Oink(*) AS said; DUMP b"))
        .isEqualTo("oink\n");
  }

  private static String asTool(File scratch, String... arguments) throws Exception {
    Files.createDirectory(new File(scratch, "tmp").toPath());
    return Build.shell(
        scratch.toPath(),
        "java -XX:-UsePerfData -Djava.io.tmpdir=tmp -cp 'libraries:%s/examples/target/test-classes' %s '%s' \"%s\""
            .formatted(
                Build.ROOT, Tool.class.getName(), Build.DRIVER, String.join("\" \"", arguments)));
  }

  private static String report(String farm) throws Exception {
    String program = "examples/src/main/java/dev/duroc/examples/FarmReport.java";
    return Build.shell(Build.ROOT, "java -cp '" + Build.DRIVER + "' " + program + " " + farm);
  }
}
