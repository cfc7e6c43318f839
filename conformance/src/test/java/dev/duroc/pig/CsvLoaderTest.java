package dev.duroc.pig;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Duroc reads one file for CSVExcelStorage by itself, and leaves several to piggybank's class. */
class CsvLoaderTest {
  private static final String SCRIPT =
      """
      a = LOAD '%s' USING org.apache.pig.piggybank.storage.CSVExcelStorage(',', '%s', 'UNIX', '%s');
      b = FOREACH a GENERATE SIZE(TOTUPLE(*)), $0 IS NULL, $1 IS NULL, (int) $0, *;
      DUMP b;""";

  @TempDir Path directory;

  @Test
  void bothFindTheSameFieldsInAnyText() throws IOException {
    Random random = new Random(11);
    Files.createDirectory(directory.resolve("several"));
    Files.writeString(directory.resolve("several/z.csv"), "");
    for (int round = 0; round < 24; round++) {
      String text =
          "a,b\n"
              + random
                  .ints(1500, 0, 12)
                  .mapToObj(
                      List.of("a,b", "é", "1", "2", " ", ",", ",", "\"", "\"", "\"", "\n", "\r\n")
                          ::get)
                  .collect(joining());
      Files.writeString(directory.resolve("several/a.csv"), text);
      String lines = round % 2 == 0 ? "YES_MULTILINE" : "NO_MULTILINE";
      String header = round % 3 == 0 ? "READ_INPUT_HEADER" : "SKIP_INPUT_HEADER";

      Outcome own = Outcome.of(directory, "-e", SCRIPT.formatted("several/a.csv", lines, header));
      Outcome piggybank = Outcome.of(directory, "-e", SCRIPT.formatted("several", lines, header));

      assertThat(own.out())
          .as("round %d", round)
          .hasSizeGreaterThan(500)
          .isEqualTo(piggybank.out());
    }
  }
}
