package dev.duroc.sql.rewrite;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sqltype.DateTimeField;
import dev.duroc.sqltype.IntervalParser;
import dev.duroc.value.Interval;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * Rewrites every interval syntax in terms of a cast from a string. Calcite's own intervals hold
 * months or days but never both, so none of them may reach a plan.
 */
final class IntervalRewriter {
  private static final List<String> PARAMETERS =
      List.of("years", "months", "weeks", "days", "hours", "mins", "secs");

  private IntervalRewriter() {}

  /**
   * Rewrites a literal such as {@code INTERVAL '1-6' YEAR TO MONTH}, which is truncated to its last
   * unit.
   */
  static SqlNode literal(SqlIntervalLiteral literal) {
    SqlIntervalLiteral.IntervalValue original =
        literal.getValueAs(SqlIntervalLiteral.IntervalValue.class);
    SqlIntervalQualifier units = original.getIntervalQualifier();
    DateTimeField last = lastUnit(units);
    String text = original.getIntervalLiteral();
    if (last == DateTimeField.SECOND && units.getStartUnit().name().equals("MINUTE")) {
      text = text.replaceFirst("^([-+]?)(\\d+):([\\d.]+)$", "$1$2 minutes $1$3");
    }
    Interval value = IntervalParser.read(text, last);
    if (value != null) {
      value =
          last == DateTimeField.SECOND || last == DateTimeField.WEEK ? value : last.truncate(value);
      text = (original.getSign() < 0 ? value.negated() : value).toString();
    }
    SqlNodeFactory factory = new SqlNodeFactory(literal.getParserPosition());
    return factory.toInterval(factory.string(text));
  }

  /** Rewrites MySQL's {@code INTERVAL n DAY}. */
  static SqlNode mysqlInterval(SqlCall call) {
    return times(
        call.operand(0), lastUnit(call.operand(1)), new SqlNodeFactory(call.getParserPosition()));
  }

  /** Expands a call such as {@code MAKE_INTERVAL(1, 2, days => 3)}. */
  static SqlNode makeInterval(SqlCall call) {
    SqlNodeFactory factory = new SqlNodeFactory(call.getParserPosition());
    List<SqlNode> terms = new ArrayList<>();
    for (SqlNode argument : call.getOperandList()) {
      boolean named = argument.getKind() == SqlKind.ARGUMENT_ASSIGNMENT;
      int index = named ? PARAMETERS.indexOf(nameOf((SqlCall) argument)) : terms.size();
      if (index < 0 || index >= PARAMETERS.size()) {
        throw Diagnostic.error(
                ErrorCode.TYPE_MISMATCH, "MAKE_INTERVAL takes " + String.join(", ", PARAMETERS))
            .toException();
      }
      SqlNode count = named ? ((SqlCall) argument).operand(0) : argument;
      terms.add(times(count, DateTimeField.named(PARAMETERS.get(index)), factory));
    }
    return terms.stream()
        .reduce((sum, term) -> factory.call("+", sum, term))
        .orElseGet(() -> factory.toInterval(factory.string("0")));
  }

  /**
   * The name of the last unit of a range such as {@code DAY TO SECOND}, or of the only unit. JDBC
   * writes units as in {@code SQL_TSI_DAY}.
   */
  static String unitName(SqlIntervalQualifier units) {
    String name =
        Objects.requireNonNullElse(
            units.timeFrameName,
            Objects.requireNonNullElse(units.getEndUnit(), units.getStartUnit()).name());
    return name.toLowerCase(Locale.ROOT).replace("sql_tsi_", "");
  }

  private static DateTimeField lastUnit(SqlIntervalQualifier units) {
    return DateTimeField.named(unitName(units));
  }

  private static String nameOf(SqlCall assignment) {
    return assignment.<SqlIdentifier>operand(1).getSimple().toLowerCase(Locale.ROOT);
  }

  private static SqlNode times(SqlNode count, DateTimeField unit, SqlNodeFactory factory) {
    return count instanceof SqlNumericLiteral number
        ? factory.toInterval(factory.string(number.toValue() + " " + unit))
        : factory.call("*", count, factory.toInterval(factory.string("1 " + unit)));
  }

  /** Casts the step of {@code GENERATE_SERIES(first, last, '1 day')} to an interval. */
  static void castSeriesStep(SqlCall call) {
    if (call.getOperator().getName().equalsIgnoreCase("GENERATE_SERIES")
        && call.operandCount() == 3
        && call.operand(2) instanceof SqlCharStringLiteral step
        && !NumberUtils.isParsable(step.getValueAs(String.class))) {
      call.setOperand(2, new SqlNodeFactory(step.getParserPosition()).toInterval(step));
    }
  }
}
