/**
 * Resolves a query's names and checks its types. {@link QueryValidator} adapts Calcite's validator
 * to PostgreSQL's rules, and {@link ValidationErrors} rewords its errors.
 */
@NullMarked
package dev.duroc.sql.validate;

import org.jspecify.annotations.NullMarked;
