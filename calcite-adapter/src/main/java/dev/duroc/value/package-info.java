/**
 * Run-time values that Java has no class for, and how all values are compared and printed. Tuples,
 * bags and maps are immutable.
 */
@NullMarked
package dev.duroc.value;

import org.jspecify.annotations.NullMarked;
