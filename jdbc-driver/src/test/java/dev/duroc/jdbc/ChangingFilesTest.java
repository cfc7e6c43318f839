package dev.duroc.jdbc;

import static dev.duroc.jdbc.Queries.run;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Another program changes a file that an open connection has read, or is reading. */
class ChangingFilesTest {
  /** Enough for a file of many splits. */
  private static final int ROWS = 400_000;

  private static final String TABLE = "'t' USING HCatLoader()";
  private static final String FILE = "'t.tbl' AS (v:chararray)";
  private static final String CHANGED = "`t.tbl` changed while it was being read";

  @TempDir Path data;
  private Path file;
  private Connection connection;

  @BeforeEach
  void connect() throws IOException, SQLException {
    file = Files.writeString(data.resolve("t.tbl"), lines("old", ROWS));
    Files.writeString(data.resolve("schema.sql"), "CREATE TABLE t (v TEXT);");
    connection = DriverManager.getConnection("jdbc:duroc:" + data + ";trusted=true");
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {TABLE, FILE})
  void aFileThatIsReplacedIsAnError(String load) throws IOException {
    Path next = Files.writeString(data.resolve(".next"), lines("new", ROWS));
    assertThat(readDuring(load, () -> Files.move(next, file, ATOMIC_MOVE))).contains(CHANGED);
  }

  @ParameterizedTest
  @ValueSource(ints = {ROWS, ROWS + 1})
  void aFileThatIsRewrittenInPlaceIsAnError(int rows) {
    assertThat(readDuring(TABLE, () -> Files.writeString(file, lines("new", rows), WRITE)))
        .contains(CHANGED);
  }

  @ParameterizedTest
  @ValueSource(strings = {TABLE, FILE})
  void aFileThatIsCutShortIsAnError(String load) throws IOException {
    try (FileChannel channel = FileChannel.open(file, WRITE)) {
      assertThat(readDuring(load, () -> channel.truncate(1000))).contains(CHANGED);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {TABLE, FILE})
  void aLogThatGrowsIsReadUpToWhereItEnded(String load) {
    assertThat(readDuring(load, () -> Files.writeString(file, lines("new", 10), APPEND)))
        .isEqualTo("[old|" + ROWS + "]");
  }

  @Test
  void aFileOfTheSameSizeAndTimeIsStillANewFile() throws IOException, SQLException {
    Path pair = Files.writeString(data.resolve("pair.csv"), "a,b\n1,2\n");
    FileTime time = Files.getLastModifiedTime(pair);
    assertThat(run(connection, "SELECT a FROM pair")).containsExactly("1");
    Files.setLastModifiedTime(Files.writeString(pair, "b,a\n1,2\n"), time);
    assertThat(run(connection, "SELECT a FROM pair")).containsExactly("2");
  }

  /** Each value with its count, or the error, if the change is made as the first row is read. */
  private String readDuring(String load, Executable change) {
    FirstRowHook.set(change);
    try {
      return run(
              connection,
              """
              a = LOAD %s;
              b = FILTER a BY %s(v);
              SELECT TRIM(v), COUNT(*) FROM b GROUP BY 1;
              """
                  .formatted(load, FirstRowHook.class.getName()))
          .toString();
    } catch (SQLException e) {
      return e.getMessage();
    }
  }

  private static String lines(String value, int count) {
    return (value + " ".repeat(100) + "\n").repeat(count);
  }
}
