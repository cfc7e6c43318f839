package dev.duroc.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.cli.Outcome;
import dev.duroc.jdbc.Driver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Compares the operators that avoid quadratic work with queries that do all of it, on random
 * conditions and frames. {@code -Dconditions=N} and {@code -Dseed=N} search further.
 */
class NestedLoopComparisonTest {
  private static final Path TABLES = Path.of("src/test/sql/queries/tables").toAbsolutePath();
  private static final int CONDITIONS = Integer.getInteger("conditions", 18);

  private static final ImmutableList<ImmutableList<String>> COMPARABLE =
      ImmutableList.of(
          ImmutableList.of("@.id", "@.lo", "@.hi", "@.lo + 3", "@.cost", "@.weight"),
          ImmutableList.of("@.tag", "UPPER(@.tag)", "@.tag || 'b'"),
          ImmutableList.of("@.day", "@.seen", "@.day + 2"));

  private static final ImmutableList<String> QUERIES =
      ImmutableList.of(
          "SELECT COUNT(*), SUM(a.id * b.id) FROM stay a JOIN stay b ON %s",
          "SELECT COUNT(*), SUM(a.id * b.id) FROM stay a LEFT JOIN stay b ON %s",
          "SELECT COUNT(*), SUM(a.id * b.id) FROM stay a RIGHT JOIN stay b ON %s",
          "SELECT COUNT(*), SUM(a.id), SUM(b.id) FROM stay a FULL JOIN stay b ON %s",
          "SELECT COUNT(*), SUM(COALESCE(b.hi, 7)), MIN(b.tag) FROM stay a LEFT JOIN stay b ON %s",
          "SELECT SUM(id) FROM stay a WHERE EXISTS (SELECT 1 FROM stay b WHERE %s)",
          "SELECT SUM(id) FROM stay a WHERE NOT EXISTS (SELECT 1 FROM stay b WHERE %s)",
          "SELECT SUM(id * (SELECT COUNT(*) + SUM(b.lo * 2) FROM stay b WHERE %s)) FROM stay a",
          "SELECT SUM(id * (SELECT b.id FROM stay b WHERE %s ORDER BY b.hi, b.id LIMIT 1)) FROM stay a");

  private final Random random = new Random(Long.getLong("seed", 1));

  @Test
  void joinsFindThePairsThatANestedLoopDoes() throws SQLException {
    try (Connection connection = new Driver().connect("jdbc:duroc:" + TABLES, new Properties())) {
      for (int i = 0; i < CONDITIONS; i++) {
        String query = QUERIES.get(i % QUERIES.size());
        String condition = condition(2);
        // No index can see into a CASE.
        String opaque = "CASE WHEN " + condition + " THEN 1 ELSE 0 END = 1";
        assertThat(rows(connection, query.formatted(condition)))
            .as(query.formatted(condition))
            .isEqualTo(rows(connection, query.formatted(opaque)));
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "id ROWS 40 PRECEDING; b.id BETWEEN a.id - 40 AND a.id",
        "id ROWS BETWEEN 3 FOLLOWING AND UNBOUNDED FOLLOWING; b.id >= a.id + 3",
        "id / 7 RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING EXCLUDE TIES;"
            + " b.id / 7 - a.id / 7 IN (-2, -1, 1) OR a.id = b.id",
        "id ROWS UNBOUNDED PRECEDING EXCLUDE CURRENT ROW; b.id < a.id"
      })
  void distinctAggregatesOfAFrameAreThoseOfItsRows(String frame, String inFrame)
      throws SQLException {
    String functions =
        "COUNT(DISTINCT b.tag) @, SUM(DISTINCT b.lo) @, AVG(DISTINCT b.cost) @,"
            + " MAX(DISTINCT b.weight) @, STRING_AGG(DISTINCT b.tag, '+') @";
    String windows = "SELECT %s FROM stay b WINDOW w AS (ORDER BY %s) ORDER BY id";
    String groups = "SELECT %s FROM stay a LEFT JOIN stay b ON %s GROUP BY a.id ORDER BY a.id";
    try (Connection connection = new Driver().connect("jdbc:duroc:" + TABLES, new Properties())) {
      assertThat(rows(connection, windows.formatted(functions.replace("@", "OVER w"), frame)))
          .isEqualTo(rows(connection, groups.formatted(functions.replace("@", ""), inFrame)));
    }
  }

  @Test
  void aBandInPigLatinWrapsAroundAsItsIntegersDo(@TempDir Path data) throws IOException {
    List<Integer> numbers = new ArrayList<>(random.ints(200, -300, 300).boxed().toList());
    numbers.addAll(List.of(Integer.MIN_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE - 1));
    Files.write(data.resolve("n.txt"), Lists.transform(numbers, String::valueOf));
    long pairs =
        numbers.stream().flatMap(x -> numbers.stream().filter(y -> Math.abs(x - y) < 3)).count();
    String script =
        """
        a = LOAD 'n.txt' AS (x:int);
        b = LOAD 'n.txt' AS (y:int);
        near = FILTER (CROSS a, b) BY ABS(x - y) < 3;
        n = FOREACH (GROUP near ALL) GENERATE COUNT_STAR(near);
        DUMP n;""";
    assertThat(Outcome.of(data, "-e", script).out()).isEqualTo("(" + pairs + ")\n");
  }

  private String condition(int depth) {
    List<String> values = pick(COMPARABLE);
    String left = pick(values).replace("@", "a");
    String right = pick(values).replace("@", "b");
    return switch (random.nextInt(depth == 0 ? 5 : 10)) {
      case 0, 1 -> left + pick(List.of(" < ", " <= ", " > ", " >= ")) + right;
      case 2 -> left + pick(List.of(" = ", " = ", " <> ", " IS NOT DISTINCT FROM ")) + right;
      case 3 -> left + " BETWEEN " + right + " AND " + pick(values).replace("@", "b");
      case 4 -> band();
      case 5 -> "a.pen = b.pen AND " + condition(depth - 1);
      case 6 -> condition(depth - 1) + " AND " + condition(depth - 1);
      case 7 -> "(" + condition(depth - 1) + " OR " + condition(depth - 1) + ")";
      case 8 -> "(" + pick(List.of(left, right)) + " IS NULL OR " + condition(depth - 1) + ")";
      default -> "NOT (" + condition(depth - 1) + ")";
    };
  }

  private String band() {
    List<String> numbers = COMPARABLE.get(0);
    String difference =
        "(%s) - (%s)".formatted(pick(numbers).replace("@", "b"), pick(numbers).replace("@", "a"));
    return pick(List.of("ABS(%s) <= ", "%s < ", "%s >= ", "%s = ")).formatted(difference)
        + pick(List.of("2", "0.3", "a.pen", "b.weight"));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> rows(Connection connection, String query) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(result.getString(column));
        }
        rows.add(row.toString());
      }
    }
    return rows;
  }
}
