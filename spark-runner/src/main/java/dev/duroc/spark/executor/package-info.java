/**
 * What happens in a Spark task: {@link dev.duroc.spark.executor.Work} fills exchanges with the
 * pages that have come, runs the generated programs on them, and hands on the pages that they
 * write.
 *
 * <p>May depend on {@code data}, Spark and the engine.
 */
@NullMarked
package dev.duroc.spark.executor;

import org.jspecify.annotations.NullMarked;
