/**
 * The driver's side: {@link SparkWorkers} turns each stage into an RDD, runs it, and reports its
 * output to the planner.
 */
@NullMarked
package dev.duroc.spark.driver;

import org.jspecify.annotations.NullMarked;
