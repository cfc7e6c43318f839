package dev.duroc.sql.rewrite;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sqltype.DateTimeField;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;

/** Expands MAKE_INTERVAL, whose arguments may be named, into a sum of intervals. */
final class MakeIntervalExpander {
  private static final List<String> PARAMETERS =
      List.of("years", "months", "weeks", "days", "hours", "mins", "secs");

  private MakeIntervalExpander() {}

  /** Expands a call such as {@code MAKE_INTERVAL(1, 2, days => 3)}. */
  static SqlNode expand(SqlCall call) {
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

  private static String nameOf(SqlCall assignment) {
    return assignment.<SqlIdentifier>operand(1).getSimple().toLowerCase(Locale.ROOT);
  }

  private static SqlNode times(SqlNode count, DateTimeField unit, SqlNodeFactory factory) {
    return count instanceof SqlNumericLiteral number
        ? factory.toInterval(factory.string(number.toValue() + " " + unit))
        : factory.call("*", count, factory.toInterval(factory.string("1 " + unit)));
  }
}
