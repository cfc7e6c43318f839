/**
 * Decorrelation: rewrites subqueries and LATERAL as joins. {@link Decorrelator} turns a correlated
 * plan into a {@link DecorrelatedPlan}, which {@link SubqueryJoinBuilder} or {@link
 * LateralJoinRewriter} joins to the outer query.
 */
@NullMarked
package dev.duroc.optimize.subquery;

import org.jspecify.annotations.NullMarked;
