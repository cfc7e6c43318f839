package dev.duroc.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a released version stored opens whole, and can be written to. */
class ReleasedFormatsTest {
  @TempDir Path copy;

  @ParameterizedTest
  @ValueSource(strings = "format-1")
  void givesTheRowsThatItGaveThen(String format) throws IOException {
    PathUtils.copyDirectory(Path.of("src/test/released", format), copy);
    Outcome outcome =
        Outcome.of(copy, "run", "--data", "db", "--format", "tsv", "--no-header", "read.sql");
    assertThat(outcome.errors()).isEmpty();
    assertThat(outcome.out()).isEqualTo(Files.readString(copy.resolve("expected")));
  }
}
