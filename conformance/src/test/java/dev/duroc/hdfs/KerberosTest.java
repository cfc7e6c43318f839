package dev.duroc.hdfs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Hadoop's own login. A JVM has only one, so the cluster and each run are processes. */
@Tag("slow")
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class KerberosTest {
  @TempDir static Path folder;
  private static Process cluster;

  @BeforeAll
  @Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  static void startCluster() throws IOException {
    cluster =
        java(SecureCluster.class, folder.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    assertThat(cluster.inputReader(UTF_8).readLine()).isEqualTo("ready");
  }

  @AfterAll
  static void stopCluster() throws InterruptedException {
    cluster.destroyForcibly().waitFor();
  }

  @Test
  void aTicketFromTheCacheServesLoadersAndStorersToo() throws IOException {
    Files.writeString(folder.resolve("pens"), "1\n");
    String script =
        """
        copyFromLocal pens pens
        a = LOAD 'pens' AS (pen:int); STORE a INTO 'json' USING JsonStorage(); exec;
        b = LOAD 'json' USING JsonLoader(); DUMP b;
        fs -stat %u json
        """;
    assertThat(duroc("tickets", "-e", script)).isEqualTo("(1)\nfarmer\n");
  }

  @Test
  void pigsPropertiesNameAKeytab() throws IOException {
    assertThat(
            duroc(
                "absent",
                "-Dhadoop.security.krb5.principal=farmer@EXAMPLE.COM",
                "-Dhadoop.security.krb5.keytab=" + folder.resolve("farmer.keytab"),
                "-e",
                "mkdir made; fs -stat %u made"))
        .isEqualTo("farmer\n");
  }

  @Test
  void withNeitherTheMessageSaysToLogIn() throws IOException {
    assertThat(duroc("absent", "-e", "ls /")).contains("KERBEROS", "run `kinit`");
  }

  private static String duroc(String ticketCache, String... arguments) throws IOException {
    ProcessBuilder run = java(Main.class, arguments).directory(folder.toFile());
    run.environment().put("HADOOP_CONF_DIR", folder.toString());
    run.environment().put("KRB5CCNAME", folder.resolve(ticketCache).toString());
    return new String(run.redirectErrorStream(true).start().getInputStream().readAllBytes(), UTF_8);
  }

  private static ProcessBuilder java(Class<?> main, String... arguments) {
    ProcessBuilder java =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-Djava.security.krb5.conf=" + folder.resolve("krb5.conf"),
            "-cp",
            System.getProperty("java.class.path"),
            main.getName());
    java.command().addAll(List.of(arguments));
    return java;
  }
}
