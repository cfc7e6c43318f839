/**
 * Join reordering, with cardinalities estimated from file sizes. Start at {@link JoinReorderer}.
 */
@NullMarked
package dev.duroc.optimize.join;

import org.jspecify.annotations.NullMarked;
