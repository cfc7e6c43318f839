package dev.duroc.spark.executor;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.format.BadValues;
import dev.duroc.runtime.Census;
import dev.duroc.spark.data.Parcel;
import dev.duroc.udf.Warnings;
import java.io.Serializable;
import org.apache.commons.lang3.SerializationUtils;
import org.jspecify.annotations.Nullable;

/**
 * All that the driver hears of a Spark task.
 *
 * @param pages how many parcels follow this one
 * @param census that of those pages, if they are for an exchange
 * @param counts what it has added to each of its stage's {@linkplain Work#counters counters}
 * @param result what its errand gave, or the {@link Diagnostic} of one that must not be tried again
 */
public record Report(
    int pages,
    @Nullable Census census,
    long rowsRead,
    long spilledBytes,
    ImmutableList<Long> counts,
    BadValues badValues,
    @Nullable Warnings warnings,
    @Nullable Serializable result)
    implements Serializable {

  Parcel toParcel() {
    return new Parcel(Parcel.REPORT, SerializationUtils.serialize(this));
  }

  public static Report of(byte[] content) {
    return SerializationUtils.deserialize(content);
  }
}
