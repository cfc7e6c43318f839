package dev.duroc.generator;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.duroc.algebra.RelNodes;
import dev.duroc.generator.SqlValues.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Random SELECTs: joins, subqueries, groups, windows and set operations, within each other. */
final class SqlQueries {
  /** A table's name or a query's text, and its columns. */
  record Rows(String sql, List<Column> columns) {}

  private final RandomChoices random;
  private final List<Rows> tables;

  SqlQueries(RandomChoices random, List<Rows> tables) {
    this.random = random;
    this.tables = new ArrayList<>(tables);
  }

  String statement(boolean ordered) {
    String with = "";
    if (random.percent(15)) {
      Rows named = query(1, false);
      with = "WITH herd AS (" + named.sql() + ") ";
      tables.addAll(Collections.nCopies(3, new Rows("herd", named.columns())));
    }
    Rows query = query(2, !ordered);
    return with + query.sql() + (ordered ? page(query.columns().size()) : "");
  }

  /** If it is only {@code shown}, its columns need not be exact. */
  private Rows query(int depth, boolean shown) {
    if (depth > 0 && random.percent(14)) {
      List<SqlValues.Type> types = random.several(1, 2, new SqlValues(random, List.of())::anyType);
      List<String> sides = random.several(2, 2, () -> select(types, List.of(), depth - 1));
      String operator =
          random.either(" UNION ", " INTERSECT ", " EXCEPT ") + random.either("", "ALL ");
      return new Rows(String.join(operator, sides), named(types));
    }
    Rows from = from(depth);
    SqlValues values = new SqlValues(random, from.columns());
    String rest = " FROM " + from.sql() + where(from.columns(), List.of(), depth);
    List<Column> items = new ArrayList<>(random.several(1, 3, () -> values.any(2)));
    int shape = random.between(0, 9);
    if (shape < 3) {
      items = new ArrayList<>(random.percent(25) ? List.of() : random.some(from.columns(), 2));
      String keys = items.stream().map(Column::sql).collect(joining(", "));
      boolean levels = !items.isEmpty() && random.percent(25);
      rest +=
          items.isEmpty()
              ? ""
              : " GROUP BY " + (levels ? random.either("ROLLUP (", "CUBE (") + keys + ")" : keys);
      items.addAll(
          levels && random.percent(40)
              ? List.of(new Column("GROUPING(" + keys + ")", SqlValues.Type.INTEGER))
              : List.of());
      items.addAll(random.several(1, 2, () -> values.aggregate(false)));
      items.addAll(
          shown && !levels && random.percent(40)
              ? List.of(new Column(values.statistic(), SqlValues.Type.DECIMAL))
              : List.of());
      rest +=
          random.percent(25)
              ? " HAVING " + new SqlValues(random, List.of(values.aggregate(false))).test(0)
              : "";
    } else if (shape < 6) {
      items = new ArrayList<>(random.some(from.columns(), 3));
      List<Column> keys = List.copyOf(items);
      items.addAll(random.several(1, 2, () -> window(new SqlValues(random, keys), shown)));
      // Rows that tie in every key are alike, but two functions need not break the tie alike.
      items =
          items.subList(
              0,
              Math.min(
                  items.size(),
                  keys.size()
                      + (items.stream().filter(item -> item.sql().contains("/* rows */")).count()
                              > 1
                          ? 1
                          : 2)));
    } else if (shape < 7 && depth > 0) {
      SqlValues.Type type = values.anyType();
      items.add(
          random.percent(50)
              ? new Column(scalar(type, from.columns(), depth - 1), type)
              : new Column(
                  "(" + subqueryTest(from.columns(), depth - 1) + ")", SqlValues.Type.BOOLEAN));
    }
    return new Rows(
        "SELECT " + (random.percent(12) && !shown ? "DISTINCT " : "") + list(items) + rest,
        named(Lists.transform(items, Column::type)));
  }

  /** A SELECT of these types, which may read the columns of the queries round it. */
  private String select(List<SqlValues.Type> types, List<Column> outer, int depth) {
    Rows from = from(depth);
    SqlValues values = new SqlValues(random, from.columns());
    return "SELECT "
        + list(types.stream().map(type -> new Column(values.of(type, 1), type)).toList())
        + " FROM "
        + from.sql()
        + where(from.columns(), outer, depth);
  }

  private Rows from(int depth) {
    Rows rows = item(depth);
    for (int joins = depth == 0 || random.percent(55) ? 0 : random.between(1, depth);
        joins > 0;
        joins--) {
      Rows right = item(depth - 1);
      List<Column> both = RelNodes.concat(rows.columns(), right.columns());
      String on =
          link(rows.columns(), right.columns())
              + (random.percent(35)
                  ? random.either(" AND ", " AND ", " OR ") + new SqlValues(random, both).test(0)
                  : "");
      String join =
          random.either(
              " JOIN ", " JOIN ", " LEFT JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN ");
      rows =
          new Rows(
              rows.sql()
                  + (random.percent(8)
                      ? " CROSS JOIN " + right.sql()
                      : join + right.sql() + " ON " + on),
              both);
    }
    return rows;
  }

  private Rows item(int depth) {
    Rows rows = random.pick(tables);
    if (depth > 0 && random.percent(22)) {
      Rows inner = query(depth - 1, false);
      rows =
          new Rows(
              "(" + inner.sql() + (random.percent(20) ? page(inner.columns().size()) : "") + ")",
              inner.columns());
    } else if (random.percent(3)) {
      SqlValues values = new SqlValues(random, List.of());
      String listed =
          String.join(
              ", ",
              random.several(
                  1,
                  3,
                  () ->
                      "("
                          + values.constant(SqlValues.Type.INTEGER)
                          + ", "
                          + values.constant(SqlValues.Type.TEXT)
                          + ")"));
      rows =
          new Rows(
              "(SELECT * FROM (VALUES " + listed + ") AS v (c1, c2))",
              named(List.of(SqlValues.Type.INTEGER, SqlValues.Type.TEXT)));
    }
    String alias = random.name("t");
    return new Rows(
        rows.sql() + " " + alias,
        rows.columns().stream()
            .map(column -> new Column(alias + "." + column.sql(), column.type()))
            .toList());
  }

  private String where(List<Column> own, List<Column> outer, int depth) {
    List<String> tests =
        new ArrayList<>(
            outer.isEmpty() || random.percent(35)
                ? List.of()
                : random.several(1, 2, () -> link(own, outer)));
    if (random.percent(40)) {
      tests.add(new SqlValues(random, own).test(1));
    }
    if (depth > 0 && random.percent(35)) {
      String test = subqueryTest(RelNodes.concat(own, outer), depth - 1);
      tests.add(
          random.percent(20)
              ? random.either("(", "NOT (")
                  + test
                  + " OR "
                  + new SqlValues(random, own).test(0)
                  + ")"
              : test);
    }
    return tests.isEmpty() ? "" : " WHERE " + String.join(" AND ", tests);
  }

  /** A comparison of a column of each side. */
  private String link(List<Column> left, List<Column> right) {
    SqlValues other = new SqlValues(random, right);
    Column column = random.pick(left);
    SqlValues.Type type =
        column.type() == SqlValues.Type.DECIMAL && random.percent(30)
            ? SqlValues.Type.INTEGER
            : column.type();
    return column.sql()
        + (random.percent(65)
            ? " = "
            : random.percent(25) ? " IS NOT DISTINCT FROM " : other.comparison())
        + other.of(type, random.percent(20) ? 1 : 0);
  }

  private String subqueryTest(List<Column> outer, int depth) {
    SqlValues values = new SqlValues(random, outer);
    Column left = random.pick(outer);
    Column second = random.pick(outer);
    return switch (random.between(0, 7)) {
      case 0, 1 ->
          random.either("EXISTS (", "NOT EXISTS (")
              + select(List.of(SqlValues.Type.INTEGER), outer, depth)
              + ")";
      case 2, 3 ->
          left.sql()
              + random.either(" IN (", " NOT IN (")
              + select(List.of(left.type()), outer, depth)
              + ")";
      case 4 ->
          left.sql()
              + values.comparison()
              + random.either("ANY (", "ALL (")
              + select(List.of(left.type()), outer, depth)
              + ")";
      case 5 ->
          "("
              + left.sql()
              + ", "
              + second.sql()
              + random.either(") IN (", ") NOT IN (")
              + select(List.of(left.type(), second.type()), outer, depth)
              + ")";
      default -> left.sql() + values.comparison() + scalar(left.type(), outer, depth);
    };
  }

  private String scalar(SqlValues.Type type, List<Column> outer, int depth) {
    if (type == SqlValues.Type.BOOLEAN || random.percent(25)) {
      return "("
          + select(List.of(type), outer, depth)
          + " ORDER BY 1"
          + random.either("", " DESC")
          + " LIMIT 1)";
    }
    Rows from = from(depth);
    SqlValues values = new SqlValues(random, from.columns());
    String own =
        from.columns().stream().anyMatch(column -> column.type() == type)
            ? values.column(type)
            : values.constant(type);
    String function =
        type == SqlValues.Type.INTEGER
            ? random.either("COUNT(#)", "COUNT(*) + 1", "MAX(#)", "COALESCE(MIN(#), 0)")
            : type == SqlValues.Type.DECIMAL ? random.either("SUM(#)", "MIN(#) * 2") : "MAX(#)";
    return "(SELECT "
        + function.replace("#", own)
        + " FROM "
        + from.sql()
        + where(from.columns(), outer, depth)
        + ")";
  }

  /** A window function of these columns, which are all that the query shows beside it. */
  private Column window(SqlValues values, boolean shown) {
    String partition =
        random.percent(60) ? "PARTITION BY " + random.pick(values.columns()).sql() + " " : "";
    String ties =
        partition + "ORDER BY " + random.pick(values.columns()).sql() + values.direction();
    String total =
        partition
            + "/* rows */ ORDER BY "
            + random.shuffled(values.columns()).stream()
                .map(key -> key.sql() + values.direction())
                .collect(joining(", "));
    String rows =
        " ROWS BETWEEN "
            + random.either("UNBOUNDED PRECEDING", "1 PRECEDING", "CURRENT ROW")
            + " AND "
            + random.either("CURRENT ROW", "2 FOLLOWING", "UNBOUNDED FOLLOWING");
    Column value = random.pick(values.columns());
    Column aggregate =
        shown && random.percent(20)
            ? new Column(
                "AVG(" + values.column(SqlValues.Type.INTEGER) + ")", SqlValues.Type.DECIMAL)
            : values.aggregate(true);
    return switch (random.between(0, 9)) {
      case 0 ->
          over(
              new Column(random.either("ROW_NUMBER()", "NTILE(3)"), SqlValues.Type.INTEGER), total);
      case 1, 2 ->
          over(
              shown && random.percent(30)
                  ? new Column(
                      random.either("PERCENT_RANK()", "CUME_DIST()"), SqlValues.Type.DECIMAL)
                  : new Column(random.either("RANK()", "DENSE_RANK()"), SqlValues.Type.INTEGER),
              ties);
      case 3 ->
          over(
              new Column(
                  random.either("LAG(", "LEAD(")
                      + value.sql()
                      + random.either(
                          "", ", 2", ", 1, " + values.constant(value.type()), ", 1, " + value.sql())
                      + ")",
                  value.type()),
              total);
      case 4 ->
          over(
              new Column(
                  random.either("FIRST_VALUE(", "LAST_VALUE(") + value.sql() + ")", value.type()),
              total + rows);
      case 5 -> over(aggregate, partition);
      case 6, 7 ->
          over(
              aggregate,
              ties
                  + random.either(
                      "",
                      "",
                      " RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING",
                      " GROUPS 1 PRECEDING",
                      " GROUPS 1 PRECEDING EXCLUDE TIES"));
      case 8 ->
          over(
              aggregate,
              total + (random.percent(80) ? rows : " ROWS BETWEEN 2 PRECEDING AND 1 PRECEDING"));
      default ->
          over(
              aggregate,
              value.type() == SqlValues.Type.INTEGER
                  ? partition
                      + "ORDER BY "
                      + value.sql()
                      + values.direction()
                      + " RANGE BETWEEN 1 PRECEDING AND 2 FOLLOWING"
                  : ties);
    };
  }

  private static Column over(Column function, String window) {
    return new Column(function.sql() + " OVER (" + window + ")", function.type());
  }

  /** An order by every column, and perhaps a part of the rows. */
  private String page(int width) {
    SqlValues values = new SqlValues(random, List.of());
    return " ORDER BY "
        + random.shuffled(IntStream.rangeClosed(1, width).boxed().toList()).stream()
            .map(key -> key + values.direction())
            .collect(joining(", "))
        + random.either("", " LIMIT 3", " LIMIT 2 OFFSET 1");
  }

  private static String list(List<Column> items) {
    return IntStream.range(0, items.size())
        .mapToObj(i -> items.get(i).sql() + " AS c" + (i + 1))
        .collect(joining(", "));
  }

  private static List<Column> named(List<SqlValues.Type> types) {
    return IntStream.range(0, types.size())
        .mapToObj(i -> new Column("c" + (i + 1), types.get(i)))
        .toList();
  }
}
