/**
 * Tests two scripts or queries for equivalence, by searching for the smallest tables on which their
 * results differ. Start at {@link EquivalenceChecker}.
 */
@NullMarked
package dev.duroc.compare;

import org.jspecify.annotations.NullMarked;
