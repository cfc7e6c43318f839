package dev.duroc.cache;

import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * Keeps the rows whose number is in a range. For doubles the range is of their {@linkplain
 * ColumnChunk#encode codes}.
 */
public final class RangeFilter implements ChunkFilter, Serializable {
  private static final long serialVersionUID = 1;
  private static final int SCALES = 19;
  private static final BigDecimal MIN = BigDecimal.valueOf(Long.MIN_VALUE);
  private static final BigDecimal MAX = BigDecimal.valueOf(Long.MAX_VALUE);

  /** For each scale, the least and the greatest digits of a number in the range. */
  private final long[] lows = new long[SCALES];

  private final long[] highs = new long[SCALES];

  public RangeFilter(Range<BigDecimal> range) {
    for (int scale = 0; scale < SCALES; scale++) {
      lows[scale] =
          !range.hasLowerBound()
              ? Long.MIN_VALUE
              : range.lowerBoundType() == BoundType.CLOSED
                  ? digits(range.lowerEndpoint(), scale, RoundingMode.CEILING, 0)
                  : digits(range.lowerEndpoint(), scale, RoundingMode.FLOOR, 1);
      highs[scale] =
          !range.hasUpperBound()
              ? Long.MAX_VALUE
              : range.upperBoundType() == BoundType.CLOSED
                  ? digits(range.upperEndpoint(), scale, RoundingMode.FLOOR, 0)
                  : digits(range.upperEndpoint(), scale, RoundingMode.CEILING, -1);
    }
  }

  @Override
  public boolean mayMatch(ColumnChunk chunk) {
    int scale = onlyScale(chunk);
    return scale < 0
        || Math.max(lows[scale], chunk.numbers().min)
            <= Math.min(highs[scale], chunk.numbers().max);
  }

  @Override
  public int select(ColumnChunk chunk, int[] rows, int count) {
    PackedLongs numbers = chunk.numbers();
    int scale = onlyScale(chunk);
    if (scale < 0) {
      return selectByScale(numbers, chunk.scales(), rows, count);
    }
    return lows[scale] <= numbers.min && numbers.max <= highs[scale]
        ? count
        : numbers.selectRange(lows[scale], highs[scale], rows, count);
  }

  private int selectByScale(PackedLongs numbers, PackedLongs scales, int[] rows, int count) {
    if (scales.min < 0 || scales.max >= SCALES) {
      return count;
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      int scale = (int) scales.get(row);
      long digits = numbers.get(row);
      if (digits >= lows[scale] && digits <= highs[scale]) {
        rows[kept++] = row;
      }
    }
    return kept;
  }

  /** The scale that all of a chunk's numbers have, or -1. */
  private static int onlyScale(ColumnChunk chunk) {
    if (!chunk.hasScales()) {
      return 0;
    }
    PackedLongs scales = chunk.scales();
    return scales.min == scales.max && scales.min >= 0 && scales.min < SCALES
        ? (int) scales.min
        : -1;
  }

  private static long digits(BigDecimal bound, int scale, RoundingMode rounding, int step) {
    return bound
        .movePointRight(scale)
        .setScale(0, rounding)
        .add(BigDecimal.valueOf(step))
        .max(MIN)
        .min(MAX)
        .longValue();
  }
}
