/**
 * The shuffle: pages travel in RDDs as {@link ShufflePage}s, which a {@link ShufflePartitioner}
 * routes to the tasks that read them.
 */
@NullMarked
package dev.duroc.spark.shuffle;

import org.jspecify.annotations.NullMarked;
