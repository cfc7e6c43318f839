/**
 * Runs all the iterations of a recursive query in one task. Its pipeline reads from a {@link
 * WorkingTableQueue}, and writes back to it.
 */
@NullMarked
package dev.duroc.runtime.recursion;

import org.jspecify.annotations.NullMarked;
