/** EXPLAIN and ILLUSTRATE, which show a plan with the user's own names. */
@NullMarked
package dev.duroc.explain;

import org.jspecify.annotations.NullMarked;
