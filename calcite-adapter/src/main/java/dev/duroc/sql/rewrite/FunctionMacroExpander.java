package dev.duroc.sql.rewrite;

import static dev.duroc.help.FunctionDoc.help;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimap;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.help.FunctionCategory;
import dev.duroc.help.FunctionDoc;
import dev.duroc.sql.function.FunctionRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;

/** Expands the functions that are shorthand for a CASE, a cast or a call to another function. */
public final class FunctionMacroExpander {
  /** The MySQL and Hive functions that are special cases of EXTRACT, with their units. */
  private static final ImmutableMap<String, String> DATE_PARTS =
      ImmutableMap.<String, String>builder()
          .put("YEAR", "year")
          .put("QUARTER", "quarter")
          .put("MONTH", "month")
          .put("WEEKOFYEAR", "week")
          .put("DAY", "day")
          .put("DAYOFMONTH", "day")
          .put("DAYOFYEAR", "doy")
          .put("DAYOFWEEK", "dow")
          .put("HOUR", "hour")
          .put("MINUTE", "minute")
          .put("SECOND", "second")
          .buildOrThrow();

  private FunctionMacroExpander() {}

  /** Help for the functions that exist only as macros. */
  public static Multimap<FunctionCategory, FunctionDoc> functions() {
    return ImmutableListMultimap.<FunctionCategory, FunctionDoc>builder()
        .putAll(
            FunctionCategory.CONDITIONALS,
            help(
                "IF(condition, result, otherwise)",
                "The result if the condition is true.",
                "IF(2 > 1, 'yes', 'no')",
                "yes"),
            help(
                "NVL2(value, result, otherwise)",
                "The result if the value is not NULL.",
                "NVL2('a', 'set', 'unset')",
                "set"),
            help("ISNULL(value)", "Whether the value is NULL.", "ISNULL(3)", "false"))
        .putAll(
            FunctionCategory.SESSION,
            help(
                "CURRENT_SCHEMA()",
                "The schema in which a new table is created.",
                "CURRENT_SCHEMA()",
                "public"))
        .putAll(
            FunctionCategory.NUMBERS,
            help("LOG2(number)", "The logarithm to base 2.", "LOG2(8)", "3"))
        .putAll(
            FunctionCategory.DATES,
            help(
                "DATE(value)",
                "The date of a timestamp or a string.",
                "DATE(TIMESTAMP '2024-03-05 13:45:30')",
                "2024-03-05"),
            help(
                "MAKE_INTERVAL(years, months, weeks, days, ...)",
                "That interval; hours, minutes and seconds may follow.",
                "MAKE_INTERVAL(1, 2, 0, 3)",
                "1 year 2 mons 3 days"),
            help("YEAR(date)", "The year.", "YEAR(DATE '2024-03-05')", "2024"),
            help("QUARTER(date)", "The quarter, from 1 to 4.", "QUARTER(DATE '2024-03-05')", "1"),
            help("MONTH(date)", "The month, from 1 to 12.", "MONTH(DATE '2024-03-05')", "3"),
            help(
                "WEEKOFYEAR(date)",
                "The ISO week of the year.",
                "WEEKOFYEAR(DATE '2024-03-05')",
                "10"),
            help("DAY(date)", "The day of the month.", "DAY(DATE '2024-03-05')", "5")
                .withSynonyms("DAYOFMONTH"),
            help("DAYOFYEAR(date)", "The day of the year.", "DAYOFYEAR(DATE '2024-03-05')", "65"),
            help(
                "DAYOFWEEK(date)",
                "The day of the week, from 1 for Sunday.",
                "DAYOFWEEK(DATE '2024-03-05')",
                "3"),
            help(
                "HOUR(timestamp)",
                "The hour, from 0 to 23.",
                "HOUR(TIMESTAMP '2024-03-05 13:45:30')",
                "13"),
            help(
                "MINUTE(timestamp)",
                "The minute of the hour.",
                "MINUTE(TIMESTAMP '2024-03-05 13:45:30')",
                "45"),
            help(
                "SECOND(timestamp)",
                "The second of the minute.",
                "SECOND(TIMESTAMP '2024-03-05 13:45:30')",
                "30"))
        .build();
  }

  /** Expands a call to the function with the given upper-case name. */
  static SqlNode expand(String name, SqlCall call) {
    List<SqlNode> operands = call.getOperandList();
    SqlNodeFactory factory = new SqlNodeFactory(call.getParserPosition());
    String unit = DATE_PARTS.get(name);
    if (unit != null && operands.size() == 1) {
      SqlNode part = factory.call("EXTRACT", factory.string(unit), operands.get(0));
      SqlNode number = factory.cast(factory.call("TRUNC", part), SqlTypeName.INTEGER);
      return unit.equals("dow") ? factory.call("+", number, factory.number(1)) : number;
    } else if (name.equals("DECODE") && operands.size() >= 3) {
      return decode(operands, factory);
    } else if (name.equals("MAKE_INTERVAL")) {
      return MakeIntervalExpander.expand(call);
    } else if (name.matches("TIMESTAMP(ADD|DIFF)")
        && operands.size() == 3
        && operands.get(0) instanceof SqlIdentifier word) {
      // JDBC writes a unit as in SQL_TSI_DAY.
      String field = word.toString().toLowerCase(Locale.ROOT).replace("sql_tsi_", "");
      return factory.call(name, factory.string(field), operands.get(1), operands.get(2));
    }
    return switch (name + "/" + operands.size()) {
      case "DATE/1", "TO_DATE/1" -> factory.cast(operands.get(0), SqlTypeName.DATE);
      case "BOOL/1",
          "INT2/1",
          "INT4/1",
          "INT8/1",
          "FLOAT4/1",
          "FLOAT8/1",
          "NUMERIC/1",
          "TEXT/1",
          "TIMESTAMPTZ/1" ->
          factory.cast(operands.get(0), name);
      case "TIMESTAMPTZ/2" ->
          factory.cast(
              factory.call(
                  "+",
                  factory.cast(operands.get(0), SqlTypeName.DATE),
                  factory.cast(operands.get(1), SqlTypeName.TIME)),
              name);

      case "NORMALIZE/2" ->
          factory.call(
              name,
              operands.get(0),
              operands.get(1) instanceof SqlIdentifier form
                  ? factory.string(form.toString())
                  : operands.get(1));
      // Unlike SUBSTRING, it has no form with a pattern, so a quoted position is a number.
      case "SUBSTR/2", "SUBSTR/3" ->
          factory.call(
              name,
              IntStream.range(0, operands.size())
                  .mapToObj(
                      i ->
                          i > 0 && operands.get(i) instanceof SqlCharStringLiteral
                              ? factory.cast(operands.get(i), SqlTypeName.INTEGER)
                              : operands.get(i))
                  .toList());
      case "LOCATE/2" -> factory.call("STRPOS", Lists.reverse(operands));
      case "LOG2/1" ->
          factory.call("LOG", factory.cast(factory.number(2), SqlTypeName.DOUBLE), operands.get(0));
      case "JSON_QUERY/2" ->
          SqlStdOperatorTable.JSON_QUERY.createCall(
              factory.at(), operands.get(0), operands.get(1), null, null, null);
      case "ISNULL/1" -> SqlStdOperatorTable.IS_NULL.createCall(factory.at(), operands);
      case "IF/3" ->
          factory.caseWhen(operands.subList(0, 1), operands.subList(1, 2), operands.get(2));
      case "NVL2/3" ->
          factory.caseWhen(
              List.of(SqlStdOperatorTable.IS_NOT_NULL.createCall(factory.at(), operands.get(0))),
              operands.subList(1, 2),
              operands.get(2));
      case "STR_TO_DATE/2" ->
          hasNoTime(operands.get(1))
              ? factory.cast(factory.call(name, operands), SqlTypeName.DATE)
              : factory.call(name, operands);
      default ->
          FunctionRegistry.find(name).isPresent() && call.getFunctionQuantifier() == null
              ? factory.call(name, operands)
              : call;
    };
  }

  /** Refuses {@code SPLIT(x, ',')[0]}, which is Hive's first element and would be NULL here. */
  static SqlNode refuseHiveSubscript(SqlCall item) {
    if (item.operand(0) instanceof SqlCall array
        && array.getOperator().getName().matches("SPLIT|XPATH")
        && item.operand(1).toString().equals("0")) {
      throw Diagnostic.unsupported("counting subscripts from 0")
          .because("in Hive the first element is `[0]`, and here it is `[1]`")
          .fix("add 1 to each subscript")
          .toException();
    }
    return item;
  }

  /** Expands {@code DECODE(x, a, 1, b, 2, default)}, in which NULL matches NULL. */
  private static SqlNode decode(List<SqlNode> operands, SqlNodeFactory factory) {
    List<SqlNode> conditions = new ArrayList<>();
    List<SqlNode> results = new ArrayList<>();
    for (int i = 1; i + 1 < operands.size(); i += 2) {
      conditions.add(
          SqlStdOperatorTable.IS_NOT_DISTINCT_FROM.createCall(
              factory.at(), operands.get(0), operands.get(i)));
      results.add(operands.get(i + 1));
    }
    boolean hasDefault = operands.size() % 2 == 0;
    return factory.caseWhen(
        conditions,
        results,
        hasDefault ? operands.get(operands.size() - 1) : SqlLiteral.createNull(factory.at()));
  }

  private static boolean hasNoTime(SqlNode template) {
    return template instanceof SqlCharStringLiteral literal
        && !literal.getValueAs(String.class).matches("(?s).*%[HkhIlisSfprT].*");
  }
}
