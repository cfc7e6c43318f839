package dev.duroc.hdfs;

import static dev.duroc.hdfs.HdfsCluster.path;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.security.PrivilegedAction;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** What users get when a node stops, a NameNode is not there or HDFS says no. */
@Tag("slow")
@Timeout(100)
class HdfsFaultsTest {
  @TempDir static Path folder;
  private static HdfsCluster hdfs;

  @BeforeAll
  static void startCluster() throws IOException {
    hdfs = HdfsCluster.withNameService(folder);
    hdfs.write("/numbers", IntStream.range(0, 300_000).mapToObj(n -> n + "\n").collect(joining()));
  }

  @AfterAll
  static void stopCluster() {
    hdfs.close();
  }

  @Test
  void aDataNodeThatStopsInMidReadChangesNoAnswer() throws IOException {
    AtomicReference<MiniDFSCluster.DataNodeProperties> stopped = new AtomicReference<>();
    copiesAllInSpiteOf(() -> stopped.set(hdfs.nodes().stopDataNode(0)), "/after-stop");
    assertThat(hdfs.nodes().getDataNodes()).hasSize(2);
    hdfs.nodes().restartDataNode(stopped.get(), /* keepPort= */ true);
  }

  @Test
  void aFailoverInMidJobChangesNoAnswer() {
    copiesAllInSpiteOf(
        () -> {
          hdfs.nodes().transitionToStandby(0);
          hdfs.nodes().transitionToActive(1);
        },
        "/after-failover");
    assertThat(hdfs.nodes().getNameNode(1).isActiveState()).isTrue();
  }

  private static void copiesAllInSpiteOf(Executable fault, String output) {
    FaultInjector.FAULT.set(fault);
    String script =
        """
        numbers = LOAD '/numbers' AS (n:long);
        passed = FILTER numbers BY %s(n);
        STORE passed INTO '%s';
        """;
    assertThat(hdfs.duroc("-e", script.formatted(FaultInjector.class.getName(), output)))
        .isEqualTo(new Outcome(0, "", ""));
    String sum =
        "a = LOAD '%s' AS (n:long); b = FOREACH (GROUP a ALL) GENERATE COUNT(a), SUM(a.n); DUMP b;";
    assertThat(hdfs.duroc("-e", sum.formatted(output)).out()).isEqualTo("(300000,44999850000)\n");
  }

  @Test
  void aNameServiceNeedsOnlyOneOfItsNameNodes(@TempDir Path other) throws IOException {
    int active = hdfs.nodes().getNameNodePort(hdfs.nodes().getNameNode(0).isActiveState() ? 0 : 1);
    HdfsCluster.configure(other, HdfsCluster.nameService(closedPort(), active));
    assertThat(new HdfsCluster(hdfs.nodes(), other).duroc("-e", "ls /numbers").out())
        .isEqualTo("hdfs://farm/numbers\t1988890\n");
  }

  @Test
  void aNameServiceThatIsDownIsNamedAtOnce(@TempDir Path other) throws IOException {
    int port = closedPort();
    HdfsCluster.configure(other, HdfsCluster.nameService(port, port));
    HdfsCluster down = new HdfsCluster(hdfs.nodes(), other);
    String refusal = "the NameNode at 127.0.0.1:" + port + " refused the connection";
    for (String script :
        List.of(
            "a = LOAD 'x'; DUMP a;",
            "a = LOAD 'x' USING JsonLoader('a:int'); DUMP a;",
            "a = LOAD 'file:" + other + "'; STORE a INTO 'x' USING JsonStorage();",
            "fs -du x")) {
      assertThat(down.duroc("-e", script).errors()).contains(refusal + "; " + refusal);
    }
    assertThat(down.duroc("-e", "cat file:" + other + "/core-site.xml").status()).isZero();
  }

  @Test
  void aNameNodeThatNeverAnswersIsGivenUpOn() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + silent.getLocalPort();
      assertThat(
              Outcome.of(folder, "-Dduroc.hdfs.timeout=1", "-e", "ls hdfs://" + address + "/x")
                  .errors())
          .startsWith("error: cannot read `hdfs://" + address + "/x`")
          .contains("the NameNode at " + address + " did not answer in 1 s")
          .endsWith(
              "check the address, and that HDFS is up; `-Dduroc.hdfs.timeout=60` waits longer\n");
    }
  }

  private static int closedPort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  @Test
  void aDeniedPermissionSaysWhoAndWhere() throws IOException {
    hdfs.write("/private/secret", "1\n");
    hdfs.files().setPermission(path("/private/secret"), new FsPermission("600"));
    assertThat(asGuest("a = LOAD '/private'; DUMP a;"))
        .startsWith("error: cannot read `hdfs://farm/private/secret`")
        .contains("Permission denied: user=guest, access=READ", "ask its owner for access")
        .doesNotContain("\tat ");
    for (String storer : List.of("PigStorage", "JsonStorage")) {
      assertThat(
              asGuest(
                  "a = LOAD '/numbers' AS (n); STORE a INTO '/private/out' USING "
                      + storer
                      + "();"))
          .contains("Permission denied: user=guest, access=WRITE, inode=\"/private\"")
          .doesNotContain(" at org.");
    }
    assertThat(hdfs.names("/private")).containsExactly("secret");
  }

  private static String asGuest(String script) {
    return UserGroupInformation.createRemoteUser("guest")
        .doAs((PrivilegedAction<String>) () -> hdfs.duroc("-e", script).errors());
  }

  @Test
  void aNameThatHdfsCannotHoldIsRefused() {
    assertThat(hdfs.duroc("-e", "a = LOAD '/numbers'; STORE a INTO '/at-12:30';").errors())
        .contains("Hadoop does not allow a colon in a name");
  }
}
