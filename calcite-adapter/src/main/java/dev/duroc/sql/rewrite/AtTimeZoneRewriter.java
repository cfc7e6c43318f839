package dev.duroc.sql.rewrite;

import dev.duroc.sql.parse.QueryText;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Rewrites AT TIME ZONE as a call of TIMEZONE. */
final class AtTimeZoneRewriter {
  private AtTimeZoneRewriter() {}

  /** Replaces AT TIME ZONE with a function call. Returns any other call unchanged. */
  static SqlCall rewrite(SqlCall call) {
    SqlNode zone = zoneOf(call);
    if (zone == null) {
      return call;
    }
    return new SqlNodeFactory(call.getParserPosition()).call("TIMEZONE", zone, call.operand(0));
  }

  private static @Nullable SqlNode zoneOf(SqlNode node) {
    return node instanceof SqlCall item
            && item.getKind() == SqlKind.ITEM
            && item.operand(1) instanceof SqlCall marker
            && marker.getOperator().getName().equals(QueryText.AT_TIME_ZONE)
        ? marker.operand(0)
        : null;
  }
}
