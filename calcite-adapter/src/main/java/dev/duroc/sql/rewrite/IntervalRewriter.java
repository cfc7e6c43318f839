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
 * Rewrites each way to write an interval in terms of a cast from text. Calcite's own intervals hold
 * months or days but never both, so none may reach a plan.
 */
final class IntervalRewriter {
  private static final List<String> PARAMETERS =
      List.of("years", "months", "weeks", "days", "hours", "mins", "secs");

  private IntervalRewriter() {}

  /** {@code INTERVAL '1-6' YEAR TO MONTH}, which drops whatever is below its last unit. */
  static SqlNode literal(SqlIntervalLiteral literal) {
    SqlIntervalLiteral.IntervalValue written =
        literal.getValueAs(SqlIntervalLiteral.IntervalValue.class);
    SqlIntervalQualifier units = written.getIntervalQualifier();
    DateTimeField last = lastUnit(units);
    String text = written.getIntervalLiteral();
    if (last == DateTimeField.SECOND && units.getStartUnit().name().equals("MINUTE")) {
      text = text.replaceFirst("^([-+]?)(\\d+):([\\d.]+)$", "$1$2 minutes $1$3");
    }
    Interval value = IntervalParser.read(text, last);
    if (value != null) {
      value =
          last == DateTimeField.SECOND || last == DateTimeField.WEEK ? value : last.truncate(value);
      text = (written.getSign() < 0 ? value.negated() : value).toString();
    }
    SqlNodeFactory make = new SqlNodeFactory(literal.getParserPosition());
    return make.toInterval(make.string(text));
  }

  /** MySQL's {@code INTERVAL n DAY}. */
  static SqlNode counted(SqlCall call) {
    return times(
        call.operand(0), lastUnit(call.operand(1)), new SqlNodeFactory(call.getParserPosition()));
  }

  /** {@code MAKE_INTERVAL(1, 2, days => 3)}. */
  static SqlNode make(SqlCall call) {
    SqlNodeFactory make = new SqlNodeFactory(call.getParserPosition());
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
      terms.add(times(count, DateTimeField.named(PARAMETERS.get(index)), make));
    }
    return terms.stream()
        .reduce((sum, term) -> make.call("+", sum, term))
        .orElseGet(() -> make.toInterval(make.string("0")));
  }

  /**
   * The last unit of {@code DAY TO SECOND}, or the only one. JDBC spells it {@code SQL_TSI_DAY}.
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

  private static SqlNode times(SqlNode count, DateTimeField unit, SqlNodeFactory make) {
    return count instanceof SqlNumericLiteral number
        ? make.toInterval(make.string(number.toValue() + " " + unit))
        : make.call("*", count, make.toInterval(make.string("1 " + unit)));
  }

  /** In {@code GENERATE_SERIES(first, last, '1 day')} the step is an interval. */
  static void typeStepOfSeries(SqlCall call) {
    if (call.getOperator().getName().equalsIgnoreCase("GENERATE_SERIES")
        && call.operandCount() == 3
        && call.operand(2) instanceof SqlCharStringLiteral step
        && !NumberUtils.isParsable(step.getValueAs(String.class))) {
      call.setOperand(2, new SqlNodeFactory(step.getParserPosition()).toInterval(step));
    }
  }
}
