/**
 * Rewrites the plan of a query until Pig has a statement or two for each node, and keeps what there
 * is to tell a reader about each. Start at {@link Outline}.
 *
 * <p>Unlike the optimiser it stays as near to the query as it can: joins keep their order, and
 * nothing is done for speed but filtering a table before it is joined.
 *
 * <p>May depend on {@code translate.pig.expression}, {@code optimize}, {@code sql}, {@code
 * catalog}, {@code sqltext}, {@code algebra} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.translate.pig.plan;

import org.jspecify.annotations.NullMarked;
