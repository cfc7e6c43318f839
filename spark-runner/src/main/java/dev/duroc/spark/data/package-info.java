/**
 * How pages travel: as {@link dev.duroc.spark.data.Parcel}s in RDDs, which a {@link
 * dev.duroc.spark.data.Router} shuffles to the tasks that read them.
 *
 * <p>May depend on Spark, and on the engine's {@code runtime}.
 */
@NullMarked
package dev.duroc.spark.data;

import org.jspecify.annotations.NullMarked;
