package dev.duroc.generator;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A random SQL query, and small tables with NULLs and duplicates, which may be empty. Its result
 * does not depend on the order of their rows, it cannot fail, and it never makes an empty string,
 * which Pig's output cannot tell from NULL.
 *
 * @param files the text of each file, by its name
 */
public record RandomQuery(String sql, boolean ordered, Map<String, String> files) {
  /** The query for a seed, which is the same on every JVM. */
  public static RandomQuery of(int seed) {
    RandomChoices random = new RandomChoices(seed);
    Map<String, String> files = new LinkedHashMap<>();
    List<SqlQueries.Rows> tables = new ArrayList<>();
    StringBuilder schema = new StringBuilder();
    for (String table : List.of("pigs", "pens", "meals")) {
      List<SqlValues.Column> columns = new ArrayList<>();
      List<String> declarations = new ArrayList<>();
      List<Boolean> filled = new ArrayList<>();
      for (SqlValues.Type type :
          Iterables.concat(List.of(SqlValues.Type.INTEGER), List.of(SqlValues.Type.values()))) {
        columns.add(new SqlValues.Column(columns.isEmpty() ? "id" : type.column(), type));
        filled.add(random.percent(25));
        declarations.add(
            Iterables.getLast(columns).sql()
                + " "
                + type.declaration()
                + (Iterables.getLast(filled) ? " NOT NULL" : ""));
      }
      StringBuilder text =
          new StringBuilder(
              columns.stream().map(SqlValues.Column::sql).collect(joining(",", "", "\n")));
      for (int rows = random.percent(7) ? 0 : random.between(2, 8); rows > 0; rows--) {
        String row =
            IntStream.range(0, columns.size())
                .mapToObj(
                    i ->
                        i > 0 && !filled.get(i) && random.percent(22)
                            ? ""
                            : random.pick(columns.get(i).type().cells()))
                .collect(joining(",", "", "\n"));
        text.append(row.repeat(random.percent(15) ? 2 : 1));
      }
      files.put(table + ".csv", text.toString());
      schema.append("CREATE TABLE " + table + " (" + String.join(", ", declarations) + ");\n");
      tables.add(new SqlQueries.Rows(table, columns));
    }
    files.put("schema.sql", schema.toString());
    boolean ordered = random.percent(30);
    return new RandomQuery(new SqlQueries(random, tables).statement(ordered), ordered, files);
  }

  /** Writes the tables into a folder, and gives the folder. */
  public Path writeTables(Path folder) throws IOException {
    for (Map.Entry<String, String> file : files.entrySet()) {
      Files.writeString(folder.resolve(file.getKey()), file.getValue());
    }
    return folder;
  }
}
