package dev.duroc.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Streams;
import com.google.common.io.Resources;
import io.trino.tpch.TpchColumnType;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** TPC-H at scale 0.01: its tables, its queries and their answers, all from the generator's jar. */
public final class Tpch {
  private static final double SCALE = 0.01;

  /** The jar's few forms of its own, and the standard's for them. */
  private static final ImmutableMap<String, String> STANDARD =
      ImmutableMap.of(
          "--[^\\n]*\\n", "",
          "decimal '([\\d.]+)'", "$1",
          "date\\(('[\\d-]+')\\)", "DATE $1",
          "(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)");

  private Tpch() {}

  /** Writes the .tbl files and their schema.sql. */
  public static void writeTables(Path directory) throws IOException {
    StringBuilder schema = new StringBuilder();
    for (TpchTable<?> table : TpchTable.getTables()) {
      try (Writer out = Files.newBufferedWriter(directory.resolve(table.getTableName() + ".tbl"))) {
        for (TpchEntity row : table.createGenerator(SCALE, 1, 1)) {
          out.append(row.toLine()).append('\n');
        }
      }
      schema.append(
          table.getColumns().stream()
              .map(column -> "  " + column.getColumnName() + " " + sqlType(column.getType()))
              .collect(joining(",\n", "CREATE TABLE " + table.getTableName() + " (\n", "\n);\n")));
    }
    Files.writeString(directory.resolve("schema.sql"), schema);
  }

  private static String sqlType(TpchColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER -> "BIGINT";
      case INTEGER -> "INTEGER";
      case DOUBLE -> "DECIMAL(15,2)";
      case DATE -> "DATE";
      case VARCHAR -> "VARCHAR(" + type.getPrecision().orElseThrow() + ")";
    };
  }

  public static String query(int number) throws IOException {
    String sql = resource(number, "sql");
    for (Map.Entry<String, String> form : STANDARD.entrySet()) {
      sql = sql.replaceAll(form.getKey(), form.getValue());
    }
    return sql.strip();
  }

  /** Checks tab-separated rows. A number must agree to the places that the jar gives. */
  public static void assertAnswer(int number, List<String> rows) throws IOException {
    List<String> expected = resource(number, "result").lines().skip(1).toList();
    assertThat(rows).hasSameSizeAs(expected);
    for (int row = 0; row < rows.size(); row++) {
      List<String> wanted =
          Splitter.on('|').splitToList(expected.get(row).replaceFirst("\\|$", ""));
      List<String> cells = Splitter.on('\t').splitToList(rows.get(row));
      assertThat(cells).hasSameSizeAs(wanted);
      Streams.forEachPair(cells.stream(), wanted.stream(), Tpch::assertSameValue);
    }
  }

  private static void assertSameValue(String actual, String expected) {
    if (expected.matches("-?\\d+(\\.\\d+)?")) {
      BigDecimal number = new BigDecimal(expected);
      assertThat(new BigDecimal(actual).setScale(number.scale(), RoundingMode.HALF_UP))
          .isEqualTo(number);
    } else {
      assertThat(actual).isEqualTo(expected.equals("null") ? "" : expected);
    }
  }

  private static String resource(int number, String kind) throws IOException {
    return Resources.toString(
        Resources.getResource("io/trino/tpch/queries/q" + number + "." + kind), UTF_8);
  }
}
