/**
 * Runs the engine's stages as Spark tasks. Start at {@link SparkProvider}.
 *
 * <p>Each stage is one RDD. Its tasks keep their output pages on their own disks, and send the
 * driver only statistics. The planner chooses the next stage's splits from those, as it does on one
 * machine, and a shuffle then takes each record to its split. Spark's lineage recomputes whatever a
 * lost executor held.
 */
@NullMarked
package dev.duroc.spark;

import org.jspecify.annotations.NullMarked;
