package dev.duroc.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.duroc.sql.GoldenCase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The golden cases that have a section {@code postgresql} show PostgreSQL's rows, and fail where it
 * does. The others use files, Pig Latin or a dialect, or show something that Duroc refuses.
 */
@Tag("slow")
class GoldenAnswersTest {
  private static final String SUCCESS = "00000\n";

  @Test
  void postgresqlGivesTheRowsAndTheErrors(@TempDir Path directory, @TempDir Path scratch)
      throws IOException {
    Optional<Path> programs = PostgresServer.programs();
    assumeTrue(
        programs.isPresent() || Boolean.parseBoolean(System.getenv("CI")),
        "this test needs Debian's package postgresql");
    SoftAssertions softly = new SoftAssertions();
    try (PostgresServer server = new PostgresServer(programs.orElseThrow(), directory)) {
      for (String file : List.of("statements.txt", "safety.txt", "copy.txt")) {
        List<GoldenCase> cases =
            GoldenCase.in(Files.readString(Path.of("src/test/sql", file))).stream()
                .filter(each -> each.sections().containsKey("postgresql"))
                .toList();
        assertThat(cases).as(file).isNotEmpty();
        for (GoldenCase each : cases) {
          check(each, server, Files.createTempDirectory(scratch, "case"), softly);
        }
      }
    }
    softly.assertAll();
  }

  private static void check(
      GoldenCase golden, PostgresServer server, Path folder, SoftAssertions softly)
      throws IOException {
    golden.writeFiles(folder);
    String sql = golden.sections().get("run");
    String state = golden.sections().get("postgresql");
    // The server cannot read the test's files, so psql sends them.
    Path script =
        Files.writeString(
            folder.resolve("a.sql"), sql.replaceAll("(?m)^COPY (?=.* FROM ')", "\\\\copy "));
    String rows = golden.expected().replaceFirst("(?ms)^(error|warning): .*", "");
    softly
        .assertThat(server.script(script))
        .as(golden.title())
        .isEqualTo(state.equals(SUCCESS) ? rows : rows + state);
    softly.assertThat(durocsState(sql, folder)).as(golden.title()).isEqualTo(coarse(state.strip()));
  }

  private static String durocsState(String sql, Path folder) {
    try (Connection duroc = DriverManager.getConnection("jdbc:duroc:" + folder + ";trusted=true");
        Statement statement = duroc.createStatement()) {
      statement.execute(sql);
      return SUCCESS.strip();
    } catch (SQLException e) {
      return coarse(e.getSQLState());
    }
  }

  /** Duroc has one code for all text that is no value of its type. */
  private static String coarse(String state) {
    return state.matches("22P02|22007|22008") ? "22000" : state;
  }
}
