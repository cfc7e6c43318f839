package dev.duroc.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables whose files a golden file could not hold: other bytes, or too many. */
class SavedFilesTest {
  private static final String CLEAN = "id,name,cost\n1,José,1.50\n2,Bo,\n";

  @TempDir Path data;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\uFEFFid,name,cost\r\n1,José,1.50\r\n2,Bo,\r\n",
        "\n id , name,cost \n\n1,José,1.50\n  \n2,Bo,",
        "\"id\",\"name\",\"cost\"\n\"1\",\"José\",\"1.50\"\n\"2\",\"Bo\",\"\"\n",
        "id;name;cost\n1;José;1.50\n2;Bo;\n",
        "id,name,cost,\n1,José,1.50,\n2,Bo,,\n"
      })
  void otherSpellingsGiveTheCleanRows(String text) throws IOException {
    Files.writeString(data.resolve("t.csv"), text);
    String query = "SELECT id + 0 AS id, name, cost * 1 AS cost FROM t";
    assertThat(run(query).out()).isEqualTo(CLEAN);
    Files.writeString(
        data.resolve("schema.sql"), "CREATE TABLE t (cost DECIMAL(4,2), id INT, name TEXT)");
    assertThat(run(query).out()).isEqualTo(CLEAN);
  }

  @Test
  void aCompressedFileIsATable() throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(data.resolve("t.csv.gz")))) {
      out.write(CLEAN.getBytes(UTF_8));
    }
    assertThat(run("SELECT * FROM t").out()).isEqualTo(CLEAN);
  }

  @Test
  void otherEncodingsAreRefused() throws IOException {
    for (Charset encoding : List.of(UTF_16, UTF_16LE, ISO_8859_1)) {
      Files.writeString(data.resolve("t.csv"), CLEAN, encoding);
      assertThat(run("SELECT * FROM t").errors()).startsWith("error: `t.csv` is not UTF-8 text");
    }
  }

  @Test
  void aLeadingZeroPastTheSampleIsNotDropped() throws IOException {
    Files.writeString(data.resolve("t.csv"), "code\n" + "123456\n".repeat(200_000) + "007\n");
    Outcome outcome = run("SELECT MIN(code) FROM t");
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.errors()).contains("007", "200002", "schema.sql");
  }

  private Outcome run(String query) {
    return Outcome.of(data, "run", "--format", "csv", "-e", query);
  }
}
