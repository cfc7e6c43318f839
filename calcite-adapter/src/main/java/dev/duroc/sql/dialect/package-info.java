/**
 * Applies the rules of a dialect that concern whole operators, to a query's plan: collations,
 * ROWNUM and empty strings. Start at {@link DialectPlanRewriter}.
 */
@NullMarked
package dev.duroc.sql.dialect;

import org.jspecify.annotations.NullMarked;
