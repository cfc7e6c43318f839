package dev.duroc.sql.rewrite;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sql.parse.QueryText;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites AT TIME ZONE. In PostgreSQL it shifts a timestamp one way if that has a zone and the
 * other way if not, and Duroc has one type for both. So it is taken only where the text itself
 * tells which is meant.
 */
final class AtTimeZoneRewriter {
  private static final String NOW = "(?i)NOW|(CURRENT|STATEMENT|TRANSACTION)_TIMESTAMP";

  private AtTimeZoneRewriter() {}

  /** A plain call in place of AT TIME ZONE, or else the call as it is. */
  static SqlCall rewrite(SqlCall call, QueryText text) {
    SqlNode zone = zoneOf(call);
    if (zone == null) {
      return call;
    }
    SqlNodeFactory make = new SqlNodeFactory(call.getParserPosition());
    SqlNode time = call.operand(0);
    SqlNode firstZone = zoneOf(time);
    if (isNow(time)) {
      return make.call("AT TIME ZONE", zone);
    } else if (isFromEpoch(time)) {
      return make.call("AT TIME ZONE", zone, ((SqlCall) time).operand(0));
    } else if (firstZone != null) {
      SqlNode local = ((SqlCall) time).operand(0);
      if (!isNow(local) && !isFromEpoch(local) && zoneOf(local) == null) {
        return make.call("AT TIME ZONE", zone, local, firstZone);
      }
    }
    throw Diagnostic.error(
            ErrorCode.UNSUPPORTED, "AT TIME ZONE needs to know which zone the time is in now")
        .at(text.span(call))
        .because("a timestamp has no zone")
        .fix("name both zones: `x AT TIME ZONE 'UTC' AT TIME ZONE 'Europe/Paris'`")
        .toException();
  }

  private static @Nullable SqlNode zoneOf(SqlNode node) {
    return node instanceof SqlCall item
            && item.getKind() == SqlKind.ITEM
            && item.operand(1) instanceof SqlCall mark
            && mark.getOperator().getName().equals(QueryText.AT_TIME_ZONE)
        ? mark.operand(0)
        : null;
  }

  private static boolean isNow(SqlNode node) {
    return node instanceof SqlCall call
        ? call.getOperator().getName().matches(NOW)
        : node instanceof SqlIdentifier name
            && name.toString().equalsIgnoreCase("CURRENT_TIMESTAMP");
  }

  private static boolean isFromEpoch(SqlNode node) {
    return node instanceof SqlCall call
        && call.getOperator().getName().equalsIgnoreCase("TO_TIMESTAMP")
        && call.operandCount() == 1;
  }
}
