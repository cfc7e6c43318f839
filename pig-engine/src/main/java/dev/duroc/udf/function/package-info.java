/**
 * Resolves and calls Pig's {@code EvalFunc}s, comparators and partitioners. Start at {@link
 * EvalFuncResolver}.
 */
@NullMarked
package dev.duroc.udf.function;

import org.jspecify.annotations.NullMarked;
