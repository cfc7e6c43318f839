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
 * Rewrites AT TIME ZONE. In PostgreSQL, the direction of the shift depends on whether the timestamp
 * has a zone, but Duroc has one type for both. The operator is therefore accepted only where the
 * syntax shows which is meant.
 */
final class AtTimeZoneRewriter {
  private static final String NOW = "(?i)NOW|(CURRENT|STATEMENT|TRANSACTION)_TIMESTAMP";

  private AtTimeZoneRewriter() {}

  /** Replaces AT TIME ZONE with a function call. Returns any other call unchanged. */
  static SqlCall rewrite(SqlCall call, QueryText text) {
    SqlNode zone = zoneOf(call);
    if (zone == null) {
      return call;
    }
    SqlNodeFactory factory = new SqlNodeFactory(call.getParserPosition());
    SqlNode time = call.operand(0);
    SqlNode firstZone = zoneOf(time);
    if (isNow(time)) {
      return factory.call("AT TIME ZONE", zone);
    } else if (isFromEpoch(time)) {
      return factory.call("AT TIME ZONE", zone, ((SqlCall) time).operand(0));
    } else if (firstZone != null) {
      SqlNode local = ((SqlCall) time).operand(0);
      if (!isNow(local) && !isFromEpoch(local) && zoneOf(local) == null) {
        return factory.call("AT TIME ZONE", zone, local, firstZone);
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
            && item.operand(1) instanceof SqlCall marker
            && marker.getOperator().getName().equals(QueryText.AT_TIME_ZONE)
        ? marker.operand(0)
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
