/**
 * The executor's side: a {@link SparkTaskAttempt} fills exchanges with the pages that it has
 * received, runs the generated pipeline over them, and returns the pages that it writes.
 */
@NullMarked
package dev.duroc.spark.executor;

import org.jspecify.annotations.NullMarked;
