package dev.duroc.generator;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.regex.Pattern;

/** Random SQL expressions over some columns. */
record SqlValues(RandomChoices random, List<Column> columns) {
  /** A type, the column that tables have of it, and what that may hold. */
  enum Type {
    INTEGER("n", "INTEGER", List.of("0", "1", "2", "3", "-2", "7")),
    DECIMAL("price", "DECIMAL(6,2)", List.of("1.5", "1.50", "2", "-0.25", "3.00", "10.75")),
    TEXT("name", "VARCHAR(10)", List.of("ab", "Ab", "b c", "abc", "z.z")),
    DATE("born", "DATE", List.of("2024-01-31", "2024-02-29", "2023-12-31", "2024-02-01")),
    BOOLEAN("fed", "BOOLEAN", List.of("true", "false"));

    private final String column;
    private final String declaration;
    private final ImmutableList<String> cells;

    Type(String column, String declaration, List<String> cells) {
      this.column = column;
      this.declaration = declaration;
      this.cells = ImmutableList.copyOf(cells);
    }

    String column() {
      return column;
    }

    String declaration() {
      return declaration;
    }

    List<String> cells() {
      return cells;
    }
  }

  /** An expression, and its type. */
  record Column(String sql, Type type) {}

  private static final ImmutableMap<Type, List<String>> FORMS =
      ImmutableMap.of(
          Type.INTEGER,
          List.of(
              "(#I + #I)",
              "(#I * #I)",
              "(#I - #I)",
              "(#I / 2)",
              "(#I % 3)",
              "ABS(#I)",
              "LENGTH(#T)",
              "(#D - #D)",
              "CAST(#N AS INTEGER)",
              "STRPOS(#T, 'b')",
              "CAST(EXTRACT(MONTH FROM #D) AS INTEGER)"),
          Type.DECIMAL,
          List.of("(#N + #N)", "(#N * #I)", "(#N - #I)", "ROUND(#N, 1)", "ABS(#N)", "FLOOR(#N)"),
          Type.TEXT,
          List.of(
              "UPPER(#T)",
              "(#T || #T)",
              "CONCAT(#T, '-', #I)",
              "LEFT(#T, 2)",
              "REPLACE(#T, '.', '!')",
              "CAST(#I AS VARCHAR)",
              "LPAD(#T, 4, '*')",
              "TO_CHAR(#D, 'YYYY-MM')"),
          Type.DATE,
          List.of(
              "(#D + 1)",
              "(#D - #I)",
              "CAST(DATE_TRUNC('month', #D) AS DATE)",
              "CAST(#D + INTERVAL '1' MONTH AS DATE)"));

  Type anyType() {
    return random.percent(35) ? Type.INTEGER : random.pick(List.of(Type.values()));
  }

  Column any(int depth) {
    Type type = random.percent(70) ? random.pick(columns).type() : anyType();
    return new Column(of(type, depth), type);
  }

  /** A column of a type if there is one, and else a constant. */
  String column(Type type) {
    List<Column> fitting = columns.stream().filter(column -> column.type() == type).toList();
    return fitting.isEmpty() ? constant(type) : random.pick(fitting).sql();
  }

  String of(Type type, int depth) {
    if (depth == 0 || random.percent(55)) {
      return column(type);
    } else if (type == Type.BOOLEAN) {
      return "(" + test(depth - 1) + ")";
    }
    String form =
        random.percent(65)
            ? random.pick(FORMS.get(type))
            : random.either(
                "COALESCE(#X, #X)",
                "NULLIF(#X, #X)",
                "GREATEST(#X, #X)",
                "CASE WHEN #B THEN #X ELSE #X END",
                "CASE WHEN #B THEN #X WHEN #B THEN #X END");
    return Pattern.compile("#(.)")
        .matcher(form)
        .replaceAll(
            hole ->
                operand(
                    hole.group(1).equals("X")
                        ? type
                        : Type.values()["INTDB".indexOf(hole.group(1))],
                    depth - 1));
  }

  String test(int depth) {
    Column left = any(depth);
    return switch (random.between(0, depth > 0 ? 9 : 6)) {
      case 0 -> left.sql() + random.either(" IS NULL", " IS NOT NULL");
      case 1 ->
          left.sql()
              + random.either(" IN (", " NOT IN (")
              + constant(left.type())
              + ", "
              + constant(left.type())
              + ")";
      case 2 ->
          column(Type.TEXT)
              + random.either(" LIKE ", " NOT LIKE ", " ILIKE ")
              + random.either("'a%'", "'_b%'", "'%.%'");
      case 3 ->
          left.sql()
              + random.either(" IS DISTINCT FROM ", " IS NOT DISTINCT FROM ")
              + operand(left.type(), 0);
      case 7, 8 -> "(" + test(depth - 1) + random.either(" AND ", " OR ") + test(depth - 1) + ")";
      case 9 -> "NOT (" + test(depth - 1) + ")";
      default -> left.sql() + comparison() + operand(left.type(), 0);
    };
  }

  String comparison() {
    return random.either(" = ", " = ", " <> ", " < ", " <= ", " > ", " >= ");
  }

  /** An aggregate whose result is exact, so that it may be compared and grouped by. */
  Column aggregate(boolean inWindow) {
    Column value = any(1);
    String number = of(value.type() == Type.DECIMAL ? Type.DECIMAL : Type.INTEGER, 1);
    String distinct = random.percent(inWindow ? 8 : 20) ? "DISTINCT " : "";
    String filter = random.percent(15) ? " FILTER (WHERE " + test(0) + ")" : "";
    return switch (random.between(0, inWindow ? 4 : 5)) {
      case 0 -> new Column("COUNT(*)" + filter, Type.INTEGER);
      case 1 -> new Column("COUNT(" + distinct + value.sql() + ")" + filter, Type.INTEGER);
      case 2, 3 -> new Column("SUM(" + distinct + number + ")" + filter, Type.DECIMAL);
      case 4 ->
          new Column(
              (value.type() == Type.BOOLEAN
                      ? random.either("BOOL_AND(", "BOOL_OR(")
                      : random.either("MIN(", "MAX("))
                  + value.sql()
                  + ")"
                  + filter,
              value.type());
      default -> {
        String text = column(Type.TEXT);
        yield new Column(
            "STRING_AGG("
                + distinct
                + text
                + ", '/' ORDER BY "
                + text
                + random.either("", " DESC")
                + ")"
                + filter,
            Type.TEXT);
      }
    };
  }

  /** An aggregate whose last digits may differ, and which is only shown. */
  String statistic() {
    return random.either("AVG(", "AVG(", "STDDEV(", "VAR_POP(", "MEDIAN(")
        + column(random.percent(50) ? Type.INTEGER : Type.DECIMAL)
        + ")";
  }

  String direction() {
    return random.either("", "", " DESC", " DESC", " NULLS FIRST", " DESC NULLS LAST");
  }

  String constant(Type type) {
    String cell = random.pick(type.cells());
    return switch (type) {
      case TEXT -> "'" + cell + "'";
      case DATE -> "DATE '" + cell + "'";
      case DECIMAL -> "CAST(" + cell + " AS DECIMAL(6,2))";
      default -> cell.startsWith("-") ? "(" + cell + ")" : cell;
    };
  }

  private String operand(Type type, int depth) {
    return random.percent(30) ? constant(type) : of(type, depth);
  }
}
