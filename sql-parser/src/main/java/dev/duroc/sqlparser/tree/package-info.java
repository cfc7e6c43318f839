/**
 * What the parser returns: {@link SqlStatement}s, whose queries and expressions are Calcite's
 * syntax trees in a {@link ParsedSql}. No name or type has been resolved yet.
 */
@NullMarked
package dev.duroc.sqlparser.tree;

import org.jspecify.annotations.NullMarked;
