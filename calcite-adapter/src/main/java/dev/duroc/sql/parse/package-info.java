/**
 * Parses a query into Calcite's syntax tree. {@link QueryText} rewrites its tokens into a form that
 * the Babel parser accepts, and maps positions back. {@link SqlSyntaxErrors} explains a failure.
 */
@NullMarked
package dev.duroc.sql.parse;

import org.jspecify.annotations.NullMarked;
