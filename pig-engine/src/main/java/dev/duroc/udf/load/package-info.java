/**
 * Resolves and runs Pig's {@code LoadFunc}s, with their splits, casts and projection pushdown.
 * Start at {@link LoadFuncResolver}.
 */
@NullMarked
package dev.duroc.udf.load;

import org.jspecify.annotations.NullMarked;
