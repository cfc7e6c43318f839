package dev.duroc.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.cli.Outcome;
import dev.duroc.conformance.UserJar;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** HBaseStorage against a real HBase, which runs in a process of its own. */
@Tag("slow")
class HBaseTest {
  private static final String STORAGE = "org.apache.pig.backend.hadoop.hbase.HBaseStorage";

  @TempDir static Path folder;
  private static Process server;

  @BeforeAll
  @Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  static void startServer() throws IOException {
    server =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path")
                    + File.pathSeparator
                    + UserJar.LIBRARIES
                    + "/*",
                "src/test/stores/hbase/Server.java",
                folder.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    assertThat(server.inputReader(UTF_8).readLine()).isEqualTo("ready");
  }

  @AfterAll
  static void stopServer() throws InterruptedException {
    server.destroyForcibly().waitFor();
  }

  @Test
  void storesAndLoadsAcrossRegions() throws IOException {
    Files.writeString(
        folder.resolve("pigs.txt"), "daisy\t\t[hay#5]\nacorn\t3\t[oats#2]\nbramble\t7\t[hay#1]\n");
    String script =
        """
        pigs = LOAD 'pigs.txt' AS (name:chararray, age:int, meals:map[int]);
        STORE pigs INTO 'hbase://pigs' USING %1$s('facts:age meals:*');
        back = LOAD 'hbase://pigs' USING %1$s('facts:age meals:*', '-loadKey true')
            AS (name:chararray, age:int, meals:map[int]);
        DUMP back;
        later = LOAD 'pigs' USING %1$s('meals:hay', '-loadKey true -gt acorn') AS (name, hay:int);
        total = FOREACH (GROUP later ALL) GENERATE SUM(later.hay);
        DUMP total;
        """;
    assertThat(run(script.formatted(STORAGE)))
        .isEqualTo(
            new Outcome(0, "(acorn,3,[oats#2])\n(bramble,7,[hay#1])\n(daisy,,[hay#5])\n(6)\n", ""));
  }

  @Test
  void aMissingTableOrJarIsNamed() {
    String script = "a = LOAD 'hbase://hens' USING " + STORAGE + "('facts:age'); DUMP a;";
    assertThat(run(script).errors()).contains("TableNotFoundException: hens");
    assertThat(Outcome.of(folder, "-e", script).errors())
        .contains("REGISTER the jars of `org.apache.hbase:hbase-shaded-mapreduce:2.6.4-hadoop3`");
  }

  private static Outcome run(String script) {
    String jars = "REGISTER '" + UserJar.LIBRARIES + "/{hbase,opentelemetry}-*.jar';";
    return Outcome.withEnvironment(
        Map.of("HBASE_CONF_DIR", folder.toString()), folder, "-e", jars + script);
  }
}
