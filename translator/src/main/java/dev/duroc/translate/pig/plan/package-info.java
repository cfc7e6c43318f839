/**
 * Rewrites a query's plan until each node maps to one or two Pig statements, and attaches the
 * comments that explain it. Start at {@link PigReadyPlan}.
 *
 * <p>Unlike the optimiser, it stays close to the query: joins keep their order, and the only
 * optimisation is to filter a table before it is joined.
 */
@NullMarked
package dev.duroc.translate.pig.plan;

import org.jspecify.annotations.NullMarked;
