package dev.duroc.spark.executor;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.format.BadValueCollector;
import dev.duroc.runtime.ExchangeStatistics;
import dev.duroc.spark.shuffle.ShufflePage;
import dev.duroc.udf.context.UdfWarnings;
import java.io.Serializable;
import org.apache.commons.lang3.SerializationUtils;
import org.jspecify.annotations.Nullable;

/**
 * All that the driver hears of a Spark task.
 *
 * @param pages how many parcels follow this one
 * @param statistics that of those pages, if they are for an exchange
 * @param counts what it has added to each of its stage's {@linkplain StageDescriptor#counters
 *     counters}
 * @param result what its errand gave, or the {@link Diagnostic} of one that must not be tried again
 */
public record TaskResult(
    int pages,
    @Nullable ExchangeStatistics statistics,
    long rowsRead,
    long spilledBytes,
    ImmutableList<Long> counts,
    BadValueCollector badValues,
    @Nullable UdfWarnings warnings,
    @Nullable Serializable result)
    implements Serializable {

  ShufflePage toParcel() {
    return new ShufflePage(ShufflePage.REPORT, SerializationUtils.serialize(this));
  }

  public static TaskResult of(byte[] content) {
    return SerializationUtils.deserialize(content);
  }
}
