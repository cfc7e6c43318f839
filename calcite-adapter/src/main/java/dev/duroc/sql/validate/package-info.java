/**
 * Resolves the names of a query and checks its types. {@link Validator} gives Calcite's validator
 * PostgreSQL's rules, and {@link ValidationErrors} puts its complaints in the user's terms.
 *
 * <p>May depend on {@code sql.rewrite} and what it may.
 */
@NullMarked
package dev.duroc.sql.validate;

import org.jspecify.annotations.NullMarked;
