package dev.duroc.generator;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Random FROM clauses over a few small tables: commas mixed with every kind of join. */
final class RandomJoins {
  /** Columns of one name differ in type, and the tables share different columns. */
  static final List<String> TABLES =
      List.of(
          "CREATE TABLE a (k int4 NOT NULL, x int4, s text)",
          "INSERT INTO a VALUES (1, 1, 'a'), (2, NULL, 'b'), (3, 2, NULL), (3, 0, 'a')",
          "CREATE TABLE b (k int4, y int4, f bool)",
          "INSERT INTO b VALUES (1, 2, true), (NULL, 1, false), (3, 3, NULL), (4, NULL, true)",
          "CREATE TABLE c (x int8, y int4 NOT NULL, s text)",
          "INSERT INTO c VALUES (1, 2, 'a'), (NULL, 0, ''), (2, 3, NULL)",
          "CREATE TABLE d (z int4 NOT NULL, k numeric(3, 1))",
          "INSERT INTO d VALUES (1, 1), (2, 2.5), (2, NULL)",
          "CREATE TABLE e (k int4 NOT NULL, z int4)");

  private static final List<String> COLUMNS =
      List.of(
          "a k:int4 x:int4 s:text",
          "b k:int4 y:int4 f:bool",
          "c x:int8 y:int4 s:text",
          "d z:int4 k:numeric");

  /**
   * A FROM clause or a part of one.
   *
   * @param qualified the columns of its tables, each with its table's name
   * @param output the columns that {@code *} stands for
   */
  record From(String sql, List<SqlColumn> qualified, List<SqlColumn> output, boolean isJoin) {
    /** The columns that may be named without ambiguity. */
    List<SqlColumn> visible() {
      return concat(qualified, output.stream().filter(c -> count(c.sql()) == 1).toList());
    }

    /** The columns that may be named in a subquery of another FROM clause. */
    List<SqlColumn> within(From outer) {
      return concat(visible(), outer.visible().stream().filter(c -> count(c.sql()) == 0).toList());
    }

    long count(String name) {
      return output.stream().filter(column -> column.sql().equals(name)).count();
    }
  }

  private final SqlGrammar grammar;
  private final RandomChoices random;

  RandomJoins(SqlGrammar grammar, RandomChoices random) {
    this.grammar = grammar;
    this.random = random;
  }

  From from(int tables) {
    int first = random.percent(50) ? tables : random.between(1, tables);
    From from = tree(first, List.of());
    for (int rest = tables - first; rest > 0; ) {
      int size = random.between(1, rest);
      From next = tree(size, from.visible());
      from = product(from.sql() + ", " + next.sql(), from, next);
      rest -= size;
    }
    return from;
  }

  private From tree(int tables, List<SqlColumn> lateral) {
    if (tables == 1) {
      return table(lateral);
    }
    int rightTables = random.percent(70) ? 1 : random.between(1, tables - 1);
    From left = tree(tables - rightTables, lateral);
    String kind =
        random.either("", "INNER ", "LEFT ", "LEFT OUTER ", "RIGHT ", "RIGHT ", "FULL ", "FULL ");
    boolean keepsRight = kind.startsWith("RIGHT") || kind.startsWith("FULL");
    From right =
        tree(
            rightTables,
            keepsRight ? qualified(lateral) : concat(qualified(lateral), left.qualified()));
    From join = join(left, kind + "JOIN ", right);
    return random.percent(10)
        ? new From("(" + join.sql() + ")", join.qualified(), join.output(), false)
        : join;
  }

  private static List<SqlColumn> qualified(List<SqlColumn> columns) {
    return columns.stream().filter(column -> column.sql().contains(".")).toList();
  }

  private From join(From left, String kind, From right) {
    String enclosed = right.isJoin() ? "(" + right.sql() + ")" : right.sql();
    // Before ON or USING, a join on the right needs no parentheses.
    String start = left.sql() + " " + kind + (random.percent(50) ? enclosed : right.sql());
    List<String> shared =
        left.output().stream().map(SqlColumn::sql).filter(n -> right.count(n) > 0).toList();
    List<String> unique =
        shared.stream().filter(name -> left.count(name) == 1 && right.count(name) == 1).toList();
    if (random.percent(10)) {
      return product(left.sql() + " CROSS JOIN " + enclosed, left, right);
    }
    if (unique.equals(shared) && random.percent(20)) {
      return merge(left.sql() + " NATURAL " + kind + enclosed, left, right, shared);
    }
    if (!unique.isEmpty() && random.percent(40)) {
      List<String> names = random.some(unique, 2);
      return merge(start + " USING (" + String.join(", ", names) + ")", left, right, names);
    }
    List<SqlColumn> scope = product("", left, right).visible();
    String condition = new TypedExpressions(grammar, random, scope).of("bool", 2);
    // PostgreSQL has no FULL JOIN without an equality.
    if (kind.startsWith("FULL") || random.percent(60)) {
      String equality = number(left.qualified()) + " = " + number(right.qualified());
      condition = random.percent(50) ? equality : equality + " AND (" + condition + ")";
    }
    return product(start + " ON " + condition, left, right);
  }

  /** One of the numeric columns. */
  String number(List<SqlColumn> columns) {
    List<String> numbers = grammar.members("number");
    return random.pick(columns.stream().filter(c -> numbers.contains(c.type())).toList()).sql();
  }

  private static From product(String sql, From left, From right) {
    return merge(sql, left, right, List.of());
  }

  private static From merge(String sql, From left, From right, List<String> names) {
    List<SqlColumn> both = concat(left.output(), right.output());
    List<SqlColumn> output = new ArrayList<>();
    for (String name : names) {
      // The names of the numeric types sort from the narrowest.
      Stream<String> types = both.stream().filter(c -> c.sql().equals(name)).map(SqlColumn::type);
      output.add(new SqlColumn(name, types.max(String::compareTo).orElseThrow()));
    }
    both.stream().filter(column -> !names.contains(column.sql())).forEach(output::add);
    return new From(sql, concat(left.qualified(), right.qualified()), output, true);
  }

  private From table(List<SqlColumn> lateral) {
    String[] table = (random.percent(4) ? "e k:int4 z:int4" : random.pick(COLUMNS)).split(" ", -1);
    List<SqlColumn> columns =
        Stream.of(table)
            .skip(1)
            .map(column -> new SqlColumn(column.substring(0, 1), column.substring(2)))
            .toList();
    if (random.percent(70)) {
      return aliased(table[0], columns, false);
    }
    String prefix = lateral.isEmpty() ? "" : "LATERAL ";
    List<SqlColumn> unhidden =
        lateral.stream()
            .filter(c -> columns.stream().noneMatch(own -> own.sql().equals(c.sql())))
            .toList();
    TypedExpressions outer = new TypedExpressions(grammar, random, unhidden);
    TypedExpressions inner = new TypedExpressions(grammar, random, concat(columns, unhidden));
    Function<String, String> select = items -> prefix + "(SELECT " + items + " FROM " + table[0];
    List<SqlColumn> pair = List.of(new SqlColumn("k", "int4"), new SqlColumn("w", "int4"));
    return switch (random.between(1, 6)) {
      case 1 -> aliased(select.apply("*") + " WHERE " + inner.of("bool", 1) + ")", columns, false);
      case 2 ->
          aliased(select.apply(inner.of("int4", 1) + ", " + outer.of("int4", 0)) + ")", pair, true);
      case 3 -> {
        String items = "count(*)::int4, max(" + number(columns) + ")::int4";
        String grouping = random.either("", " GROUP BY " + random.pick(columns).sql());
        yield aliased(
            select.apply(items) + " WHERE " + inner.of("bool", 1) + grouping + ")", pair, true);
      }
      case 4 ->
          aliased(
              prefix
                  + "(VALUES (1, "
                  + outer.of("int4", 1)
                  + "), ("
                  + outer.of("int4", 0)
                  + ", 2))",
              pair,
              true);
      case 5 ->
          aliased("generate_series(1, " + outer.of("int4", 0) + " % 4)", pair.subList(0, 1), true);
      default ->
          aliased(
              select.apply("*") + " ORDER BY 1 DESC, 2 LIMIT " + random.between(0, 2) + ")",
              columns,
              false);
    };
  }

  private From aliased(String source, List<SqlColumn> columns, boolean namesColumns) {
    String alias = random.name("t");
    String names = columns.stream().map(SqlColumn::sql).collect(joining(", ", "(", ")"));
    return new From(
        source + " " + alias + (namesColumns ? names : ""),
        columns.stream().map(c -> new SqlColumn(alias + "." + c.sql(), c.type())).toList(),
        columns,
        false);
  }

  static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
