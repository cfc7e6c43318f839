package dev.duroc.generator;

import dev.duroc.generator.RandomJoins.From;
import java.util.ArrayList;
import java.util.List;

/**
 * Random queries over {@link RandomJoins}, with subqueries, grouping and set operations. Their
 * expressions cannot fail, since the rows that one is evaluated on depend on the plan.
 */
final class RandomJoinQueries {
  private final SqlGrammar grammar;
  private final RandomChoices random;
  private final RandomJoins joins;

  RandomJoinQueries(SqlGrammar grammar, RandomChoices random) {
    this.grammar = grammar;
    this.random = random;
    this.joins = new RandomJoins(grammar, random);
  }

  String query() {
    if (random.percent(8)) {
      return integers() + setOperator() + integers() + setOperator() + integers();
    }
    From from = joins.from(random.between(2, 4));
    List<SqlColumn> scope = new ArrayList<>(from.visible());
    String where = "";
    if (random.percent(15)) {
      SqlColumn subquery = subquery(from);
      scope.add(subquery);
      where = " WHERE " + subquery.sql() + (subquery.type().equals("bool") ? "" : " > 1");
    }
    if (random.percent(35)) {
      where += (where.isEmpty() ? " WHERE " : random.either(" AND ", " OR ")) + condition(scope);
    }
    String source = " FROM " + from.sql() + where;
    if (random.percent(30)) {
      return grouped(from, source);
    }
    return "SELECT " + (random.percent(50) ? "*" : items(scope)) + source;
  }

  private String integers() {
    From from = joins.from(random.between(1, 2));
    return "SELECT " + expression(from.visible(), "integer", 1) + " FROM " + from.sql();
  }

  private String setOperator() {
    return random.either(" UNION ", " EXCEPT ", " INTERSECT ") + random.either("", "ALL ");
  }

  private SqlColumn subquery(From outer) {
    From from = joins.from(random.between(1, 2));
    String value = joins.number(from.qualified());
    String rest = " FROM " + from.sql() + " WHERE " + condition(from.within(outer));
    String test = random.either(" IN ", " NOT IN ", " > ALL ", " <= ANY ", " <> ALL ");
    return switch (random.between(1, 3)) {
      case 1 ->
          new SqlColumn("(" + random.either("", "NOT ") + "EXISTS (SELECT 1" + rest + "))", "bool");
      case 2 -> new SqlColumn("(SELECT count(" + value + ")" + rest + ")", "int8");
      default ->
          new SqlColumn(
              "(" + joins.number(outer.qualified()) + test + "(SELECT " + value + rest + "))",
              "bool");
    };
  }

  private String grouped(From from, String source) {
    List<SqlColumn> keys = random.some(from.visible(), 3);
    String list = String.join(", ", keys.stream().map(SqlColumn::sql).toList());
    String first = keys.get(0).sql();
    List<SqlColumn> scope = new ArrayList<>(random.several(1, 3, () -> aggregate(from.visible())));
    String grouping = "";
    if (random.percent(85)) {
      scope.addAll(keys);
      scope.add(new SqlColumn("GROUPING(" + list + ")", "int4"));
      grouping =
          " GROUP BY "
              + random.either(
                  list,
                  list,
                  "ROLLUP (" + list + ")",
                  "CUBE (" + list + ")",
                  first + ", ROLLUP (" + list + ")",
                  "GROUPING SETS ((" + list + "), " + first + ", ())");
    }
    String columns = String.join(", ", scope.stream().map(SqlColumn::sql).toList());
    String having = random.percent(30) ? " HAVING " + condition(scope) : "";
    return "SELECT " + columns + ", " + expression(scope, "any", 1) + source + grouping + having;
  }

  private SqlColumn aggregate(List<SqlColumn> scope) {
    String filter = random.percent(20) ? " FILTER (WHERE " + condition(scope) + ")" : "";
    String open = random.either("(", "(", "(DISTINCT ");
    return switch (random.between(1, 5)) {
      case 1 -> new SqlColumn("count(*)" + filter, "int8");
      case 2 -> new SqlColumn("count" + open + expression(scope, "any", 1) + ")" + filter, "int8");
      case 3 -> new SqlColumn("sum" + open + expression(scope, "int4", 1) + ")" + filter, "int8");
      case 4 ->
          new SqlColumn(
              random.either("bool_and", "bool_or") + open + condition(scope) + ")" + filter,
              "bool");
      default -> {
        String type = random.either("int4", "text");
        String call = random.either("min", "max") + open + expression(scope, type, 1) + ")";
        yield new SqlColumn(call + filter, type);
      }
    };
  }

  private String items(List<SqlColumn> scope) {
    return String.join(
        ", ", random.several(1, 4, () -> expression(scope, "any", random.between(0, 2))));
  }

  private String condition(List<SqlColumn> scope) {
    return expression(scope, "bool", random.between(1, 3));
  }

  private String expression(List<SqlColumn> scope, String type, int depth) {
    return new TypedExpressions(grammar, random, scope).of(type, depth);
  }
}
