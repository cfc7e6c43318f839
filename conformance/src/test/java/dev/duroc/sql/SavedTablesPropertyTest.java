package dev.duroc.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random tables, saved in the ways that people save them. Each seed is one {@link SavedTable}. */
class SavedTablesPropertyTest {
  private static final int TABLES = Integer.getInteger("tables", 500);
  private static final Pattern ADVICE = Pattern.compile("`(SET [^`]*;)`");

  @TempDir Path scratch;

  @Test
  void aTableGivesItsRowsOrAMessageWhoseAdviceGivesThem() throws IOException {
    int right = 0;
    SoftAssertions softly = new SoftAssertions();
    for (int seed = 0; seed < TABLES; seed++) {
      SavedTable table = new SavedTable(new Random(seed * 0x9E3779B97F4A7C15L));
      Path data = Files.createDirectory(scratch.resolve("seed" + seed));
      Files.writeString(data.resolve("t.csv"), table.text());
      if (seed % 3 == 0) {
        Files.writeString(data.resolve("schema.sql"), table.declaration());
      }
      Outcome outcome = read(data, "");
      String story =
          "seed %d:\n%s\n%s%s".formatted(seed, table.text(), outcome.out(), outcome.errors());
      softly.assertThat(outcome.errors()).as(story).doesNotContain("internal error");
      if (hasRows(outcome, table)) {
        right++;
      } else {
        softly.assertThat(isSettled(data, table, "", outcome, 3)).as(story).isTrue();
      }
    }
    softly.assertAll();
    assertThat(right).as("read with no option").isGreaterThan(TABLES * 3 / 4);
  }

  /** Whether pasting what the messages offer, at most so many times, leads to the table's rows. */
  private static boolean isSettled(
      Path data, SavedTable table, String settings, Outcome outcome, int times) {
    return hasRows(outcome, table)
        || (times > 0
            && ADVICE
                .matcher(outcome.errors())
                .results()
                .map(advice -> settings + advice.group(1))
                .anyMatch(more -> isSettled(data, table, more, read(data, more), times - 1)));
  }

  private static boolean hasRows(Outcome outcome, SavedTable table) {
    return outcome.status() == 0 && outcome.out().lines().skip(1).toList().equals(table.rows());
  }

  private static Outcome read(Path data, String settings) {
    return Outcome.of(data, "run", "--format", "csv", "-e", settings + "SELECT * FROM t");
  }
}
