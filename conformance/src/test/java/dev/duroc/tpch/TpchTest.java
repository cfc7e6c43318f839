package dev.duroc.tpch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TpchTest {
  @TempDir static Path data;

  @BeforeAll
  static void writeTables() throws IOException {
    Tpch.writeTables(data);
  }

  static IntStream numbers() {
    return IntStream.rangeClosed(1, 22);
  }

  @ParameterizedTest
  @MethodSource("numbers")
  void aQueryGivesTheKnownAnswer(int number) throws IOException {
    Outcome outcome =
        Outcome.of(data, "run", "--format", "tsv", "--no-header", "-e", Tpch.query(number));

    assertThat(outcome.errors()).isEmpty();
    Tpch.assertAnswer(number, outcome.out().lines().toList());
  }

  @ParameterizedTest
  @MethodSource("numbers")
  void noTablesAreCrossed(int number) throws IOException {
    Outcome outcome = Outcome.of(data, "run", "-e", "EXPLAIN " + Tpch.query(number));

    assertThat(outcome.out().substring(outcome.out().indexOf("Stage 1")))
        .contains("read ")
        .doesNotContain("cross join");
  }
}
