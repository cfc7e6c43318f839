/**
 * Turns subqueries and LATERAL into joins. {@link Decorrelator} brings a correlated plan into the
 * form of a {@link Dependent}, which {@link SubqueryJoins} or {@link Laterals} joins to the outer
 * one.
 *
 * <p>May depend on {@code algebra} and SQL's functions, and on no other part of the optimiser.
 */
@NullMarked
package dev.duroc.optimize.subquery;

import org.jspecify.annotations.NullMarked;
