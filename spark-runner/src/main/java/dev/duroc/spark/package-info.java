/**
 * Runs the engine's stages as Spark tasks. Start at {@link dev.duroc.spark.SparkProvider}.
 *
 * <p>Each stage is one RDD, whose tasks keep the pages that they write on their own disks and send
 * the driver only a report. The planner chooses the next stage's splits from the reports, as it
 * does on one machine, and a shuffle then takes each record to the split that it belongs to.
 * Spark's lineage makes good whatever a lost executor held.
 *
 * <p>May depend on any of the engine's packages. Only this module knows Spark.
 */
@NullMarked
package dev.duroc.spark;

import org.jspecify.annotations.NullMarked;
