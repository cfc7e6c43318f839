package dev.duroc.hdfs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.cli.Outcome;
import dev.duroc.conformance.UserJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A file system whose client is in a jar of the user's, and whose renames Duroc cannot trust. */
class OtherFileSystemsTest {
  private static final String STORE =
      "a = LOAD 'in'; b = ORDER a BY $0 PARALLEL 2; STORE b INTO 'out';";

  @TempDir Path data;
  @TempDir Path folder;

  @BeforeEach
  void layOutFiles() throws IOException {
    Files.writeString(data.resolve("in"), "b\na\n");
    Files.copy(UserJar.of(Path.of("src/test/stores/barn")), folder.resolve("barn.jar"));
    HdfsCluster.configure(
        folder,
        Map.of("fs.barn.impl", "barn.BarnFileSystem", "fs.barn.journal", folder + "/journal"));
  }

  @Test
  void theMarkOfSuccessArrivesLast() throws IOException {
    assertThat(run(STORE + "exec; c = LOAD 'out'; DUMP c;"))
        .isEqualTo(new Outcome(0, "(a)\n(b)\n", ""));
    assertThat(Files.readAllLines(folder.resolve("journal"))).hasSize(3).endsWith("_SUCCESS");
    assertThat(data.toFile().list()).containsExactlyInAnyOrder("in", "out");
  }

  @Test
  void aRenameThatFailsLeavesNothing() {
    assertThat(run("SET fs.barn.fails '_SUCCESS';" + STORE).errors())
        .contains("cannot write `barn://" + data + "/out`");
    assertThat(data.toFile().list()).containsExactly("in");
  }

  @Test
  void tablesAreNotWrittenWithoutALock() {
    assertThat(run("CREATE TABLE pens (id INT);").errors())
        .contains("the file system has no locks, which writing to a table needs");
  }

  @Test
  void aMissingClientIsNamed() {
    assertThat(Outcome.of(folder, "-e", "ls shed:/x").errors())
        .endsWith("check the scheme, or add the jars of its Hadoop client to PIG_CLASSPATH\n");
    assertThat(Outcome.of(folder, "-Dfs.s3a.impl=absent.Client", "-e", "ls s3a:/x").errors())
        .contains("add `org.apache.hadoop:hadoop-aws:3.5.0`");
  }

  private Outcome run(String script) {
    return Outcome.withEnvironment(
        Map.of("PIG_CLASSPATH", folder + ":" + folder + "/*"),
        folder,
        "run",
        "--data",
        "barn:" + data,
        "-e",
        script);
  }
}
