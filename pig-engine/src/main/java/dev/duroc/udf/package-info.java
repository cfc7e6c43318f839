/**
 * Runs code that is written to Pig's API: users' functions, loaders and storers, piggybank, and the
 * rarer builtins. Start at {@link dev.duroc.udf.UserCode}, which names no class of Pig, Hadoop or
 * Jython, so that those load only when a script needs them. What a statement resolves to is a
 * {@code Site}, which is plain data; each task opens its own instance of it.
 *
 * <p>May depend on {@code runtime}, {@code storage}, {@code latin.extension} and what those may. It
 * alone knows Pig's classes, and never calls Pig's parser, planner or engines.
 */
@NullMarked
package dev.duroc.udf;

import org.jspecify.annotations.NullMarked;
