/**
 * Runs code that is written to Pig's API: user-defined functions, loaders and storers, piggybank,
 * and the rarer builtins. Only this package and its subpackages use Pig's classes, and they never
 * call its parser, planner or engines.
 *
 * <p>Start at {@link UserCode}, which refers to no class of Pig, Hadoop or Jython, so that those
 * are loaded only when a script needs them.
 */
@NullMarked
package dev.duroc.udf;

import org.jspecify.annotations.NullMarked;
