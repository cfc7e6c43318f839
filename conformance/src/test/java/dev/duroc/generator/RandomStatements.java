package dev.duroc.generator;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Random SELECT statements and their tables, for comparing Duroc with PostgreSQL. */
public final class RandomStatements {
  private static final int ROWS = 60;

  /**
   * An expression of a statement.
   *
   * @param conditional whether it is a CASE or COALESCE, which evaluates only the operands it needs
   */
  public record Subexpression(String sql, boolean conditional, List<Subexpression> operands) {}

  /**
   * A query.
   *
   * @param source the FROM and WHERE clauses on which its expressions are evaluated
   */
  public record Query(
      String sql, boolean ordered, String source, List<Subexpression> expressions) {}

  private final SqlGrammar expressions;
  private final SqlGrammar conditions;
  private final List<SqlColumn> columns = new ArrayList<>();

  /** Reads the grammars in a directory. */
  public RandomStatements(Path directory) throws IOException {
    expressions = new SqlGrammar(directory.resolve("expressions.txt"));
    conditions = new SqlGrammar(directory.resolve("conditions.txt"));
    for (String type : expressions.types()) {
      for (String suffix : List.of("_a", "_b")) {
        columns.add(new SqlColumn(type.replace("[]", "s") + suffix, type));
      }
    }
  }

  /** The statements that create and fill the tables. {@code edges} has two columns of each type. */
  public List<String> tables(long seed) {
    RandomChoices random = new RandomChoices(seed);
    List<String> statements = new ArrayList<>(RandomJoins.TABLES);
    statements.add(
        columns.stream()
            .map(column -> column.sql() + " " + column.type())
            .collect(joining(", ", "CREATE TABLE edges (id int4 NOT NULL, ", ")")));
    StringJoiner insert = new StringJoiner(", ", "INSERT INTO edges VALUES ", "");
    for (int id = 1; id <= ROWS; id++) {
      insert.add(
          columns.stream()
              .map(column -> cell(column.type(), random))
              .collect(joining(", ", "(" + id + ", ", ")")));
    }
    statements.add(insert.toString());
    return statements;
  }

  private String cell(String type, RandomChoices random) {
    List<String> stored =
        expressions.values(type).stream().filter(value -> !value.startsWith("!")).toList();
    return random.percent(8) ? "NULL" : TypedExpressions.quote(random.pick(stored));
  }

  /** The query that a seed has at an index. */
  public Query query(long seed, int index) {
    RandomChoices random = new RandomChoices((seed << 32) + index);
    if (random.percent(20)) {
      return new Query(new RandomJoinQueries(conditions, random).query(), false, "", List.of());
    }
    int depth = random.between(1, 3);
    if (random.percent(25)) {
      TypedExpressions constants = new TypedExpressions(expressions, random, List.of());
      String sql = "SELECT " + constants.of("result", depth);
      return new Query(sql, false, "", constants.made());
    }
    // One bad row fails a statement and hides the other rows' answers, so each reads only a few.
    int shape = random.between(1, 16);
    int first = random.between(1, ROWS - 8);
    int last = first + (shape <= 5 ? 8 : random.between(0, 3));
    String source = " FROM edges WHERE id BETWEEN " + first + " AND " + last;
    TypedExpressions make = new TypedExpressions(expressions, random, columns);
    String sql =
        switch (shape) {
          case 1 ->
              "SELECT min(id), count(*)"
                  + source
                  + " GROUP BY COALESCE("
                  + make.of("ordered", depth - 1)
                  + ")";
          case 2 ->
              "SELECT id"
                  + source
                  + " ORDER BY COALESCE("
                  + make.of("ordered", depth - 1)
                  + random.either(")", ") DESC", ") NULLS FIRST", ") DESC NULLS LAST")
                  + ", id";
          case 3, 4 -> "SELECT " + make.of("aggregate", Math.min(depth, 2)) + source;
          case 5 -> "SELECT id, " + make.of("window", Math.min(depth, 2)) + source;
          case 6 ->
              "SELECT id FROM (SELECT *"
                  + source
                  + " OFFSET 0) AS t WHERE "
                  + make.of("bool", depth);
          case 7 -> "SELECT id, " + make.of("rows", Math.min(depth, 2)) + source;
          default -> "SELECT id, " + make.of("result", depth) + source;
        };
    return new Query(sql, shape == 2, source, make.made());
  }
}
