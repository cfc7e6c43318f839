/**
 * What happens in the session's own process: {@link dev.duroc.spark.driver.SparkCrew} turns each
 * stage into an RDD, has Spark run it, and tells the planner what it wrote.
 *
 * <p>May depend on {@code executor}, {@code data}, Spark and the engine.
 */
@NullMarked
package dev.duroc.spark.driver;

import org.jspecify.annotations.NullMarked;
