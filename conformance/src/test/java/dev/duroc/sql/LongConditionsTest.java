package dev.duroc.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Conditions with thousands of terms, as reporting tools write them. */
class LongConditionsTest {
  @TempDir Path directory;

  @BeforeEach
  void writeTable() throws IOException {
    Files.writeString(
        directory.resolve("t.csv"), "id,n,word,price\n1,7,w7,7.50\n2,-1,x,0.25\n3,,,\n");
  }

  @Test
  void anInListMayBeLong() {
    assertThat(ids("n IN (" + terms(20_000, ", ", i -> "" + i) + ")")).isEqualTo("1");
    assertThat(ids("word NOT IN (" + terms(20_000, ", ", i -> "'w" + i + "'") + ")"))
        .isEqualTo("2");
    assertThat(ids("price IN (" + terms(100, ", ", i -> i + ".5") + ")")).isEqualTo("1");
  }

  @Test
  void aLongListKeepsNullsMeaning() {
    String numbers = terms(100, ", ", i -> "" + i);
    assertThat(ids("n NOT IN (" + numbers + ", NULL)")).isEmpty();
    assertThat(ids("(n IN (" + numbers + ")) IS NULL")).isEqualTo("3");
    assertThat(ids("(n IN (NULL, " + numbers + ")) IS NULL")).isEqualTo("2 3");
    assertThat(ids("n IN (" + numbers + ", id - 3)")).isEqualTo("1 2");
  }

  @Test
  void aRunOfOrsOrAndsMayBeLong() {
    assertThat(ids(terms(3_000, " OR ", i -> "n = " + i) + " OR id = 3")).isEqualTo("1 3");
    assertThat(ids(terms(1_000, " AND ", i -> "word NOT LIKE 'w" + i + "%'"))).isEqualTo("2");
  }

  @Test
  void pigLatinsInListMayBeLongToo() {
    String script =
        "t = LOAD 't.csv' USING PigStorage(',') AS (id, n:long); f = FILTER t BY n IN ("
            + terms(20_000, ", ", i -> "" + i)
            + "); DUMP f;";
    assertThat(Outcome.of(directory, "-e", script).out()).isEqualTo("(1,7)\n");
  }

  private static String terms(int count, String separator, IntFunction<String> term) {
    return IntStream.range(0, count).mapToObj(term).collect(joining(separator));
  }

  private String ids(String condition) {
    String query = "SELECT id FROM t WHERE " + condition;
    Outcome outcome = Outcome.of(directory, "run", "--format", "csv", "--no-header", "-e", query);
    assertThat(outcome.errors()).isEmpty();
    return String.join(" ", Outcome.lines(outcome.out()));
  }
}
