/**
 * Resolves and runs Pig's {@code StoreFunc}s, through Hadoop's output commit protocol. Start at
 * {@link StoreFuncResolver}.
 */
@NullMarked
package dev.duroc.udf.store;

import org.jspecify.annotations.NullMarked;
