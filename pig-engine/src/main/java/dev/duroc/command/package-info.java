/**
 * Runs other programs: those of {@code sh}, of backticks and of STREAM.
 *
 * <p>May depend on {@code udf}, {@code runtime}, {@code storage} and what they depend on.
 */
@NullMarked
package dev.duroc.command;

import org.jspecify.annotations.NullMarked;
