package dev.duroc.stage.required;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import java.math.BigDecimal;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/** The OFFSET and LIMIT of a sort, as numbers of rows. */
public record RowLimit(long offset, long fetch) {
  public static final long NO_LIMIT = Long.MAX_VALUE;

  public static RowLimit of(Sort sort) {
    return new RowLimit(count(sort.offset, 0), count(sort.fetch, NO_LIMIT));
  }

  /** Returns how many sorted rows must be read to produce the first {@code rows} of the result. */
  public long rowsRead(long rows) {
    return LongMath.saturatedAdd(offset, Math.min(rows, fetch));
  }

  private static long count(@Nullable RexNode count, long otherwise) {
    if (count == null || RexUtil.isNull(count)) {
      return otherwise;
    }
    if (!(RexUtil.removeCast(count) instanceof RexLiteral literal)) {
      throw Diagnostic.unsupported("an expression in LIMIT or OFFSET").toException();
    }
    BigDecimal value = requireNonNull(literal.getValueAs(BigDecimal.class));
    if (value.signum() < 0) {
      throw Diagnostic.error(ErrorCode.OUT_OF_RANGE, "LIMIT and OFFSET cannot be negative")
          .toException();
    }
    return value.min(BigDecimal.valueOf(NO_LIMIT)).longValue();
  }
}
