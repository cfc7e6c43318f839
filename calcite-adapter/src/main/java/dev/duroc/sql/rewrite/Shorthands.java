package dev.duroc.sql.rewrite;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.duroc.sql.function.ScalarFunction;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;

/** Writes out the functions that are short for a CASE, a cast or a call of another. */
final class Shorthands {
  /** MySQL's and Hive's functions that are a case of EXTRACT, and their units. */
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

  private Shorthands() {}

  /** What a call of the function with this name, in capitals, stands for. */
  static SqlNode expand(String name, SqlCall call) {
    List<SqlNode> operands = call.getOperandList();
    Calls make = new Calls(call.getParserPosition());
    String unit = DATE_PARTS.get(name);
    if (unit != null && operands.size() == 1) {
      SqlNode part = make.call("EXTRACT", make.string(unit), operands.get(0));
      SqlNode number = make.cast(make.call("TRUNC", part), SqlTypeName.INTEGER);
      return unit.equals("dow") ? make.call("+", number, make.number(1)) : number;
    } else if (name.equals("DECODE") && operands.size() >= 3) {
      return decode(operands, make);
    } else if (name.equals("MAKE_INTERVAL")) {
      return IntervalSyntax.make(call);
    }
    return switch (name + "/" + operands.size()) {
      case "DATE/1", "TO_DATE/1" -> make.cast(operands.get(0), SqlTypeName.DATE);
      case "LOCATE/2" -> make.call("STRPOS", Lists.reverse(operands));
      case "TRANSLATE3/3" -> make.call("TRANSLATE", operands);
      case "LOG2/1" -> make.call("LOG", make.number(2), operands.get(0));
      case "ISNULL/1" -> SqlStdOperatorTable.IS_NULL.createCall(make.at(), operands);
      case "IF/3" -> make.choose(operands.subList(0, 1), operands.subList(1, 2), operands.get(2));
      case "NVL2/3" ->
          make.choose(
              List.of(SqlStdOperatorTable.IS_NOT_NULL.createCall(make.at(), operands.get(0))),
              operands.subList(1, 2),
              operands.get(2));
      case "STR_TO_DATE/2" ->
          hasNoTime(operands.get(1))
              ? make.cast(make.call(name, operands), SqlTypeName.DATE)
              : make.call(name, operands);
      default ->
          ScalarFunction.find(name).isPresent() && call.getFunctionQuantifier() == null
              ? make.call(name, operands)
              : call;
    };
  }

  /** Hive counts an array's elements from 0, and {@code SPLIT(x, ',')[0]} is its spelling alone. */
  static SqlNode fromZeroInHive(SqlNode node) {
    if (node instanceof SqlCall item
        && item.getKind() == SqlKind.ITEM
        && item.operand(0) instanceof SqlCall array
        && array.getOperator().getName().matches("SPLIT|XPATH")) {
      Calls make = new Calls(item.getParserPosition());
      return item.getOperator()
          .createCall(make.at(), array, make.call("+", item.operand(1), make.number(1)));
    }
    return node;
  }

  /** {@code DECODE(x, a, 1, b, 2, otherwise)}, in which NULL matches NULL. */
  private static SqlNode decode(List<SqlNode> operands, Calls make) {
    List<SqlNode> conditions = new ArrayList<>();
    List<SqlNode> results = new ArrayList<>();
    for (int i = 1; i + 1 < operands.size(); i += 2) {
      conditions.add(
          SqlStdOperatorTable.IS_NOT_DISTINCT_FROM.createCall(
              make.at(), operands.get(0), operands.get(i)));
      results.add(operands.get(i + 1));
    }
    boolean hasDefault = operands.size() % 2 == 0;
    return make.choose(
        conditions,
        results,
        hasDefault ? operands.get(operands.size() - 1) : SqlLiteral.createNull(make.at()));
  }

  private static boolean hasNoTime(SqlNode template) {
    return template instanceof SqlCharStringLiteral literal
        && !literal.getValueAs(String.class).matches("(?s).*%[HkhIlisSfprT].*");
  }
}
