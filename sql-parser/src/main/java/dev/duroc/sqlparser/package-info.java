/**
 * Parses SQL with the grammar in {@code SqlBase.g4}, and builds syntax trees from ANTLR's parse
 * trees. Start at {@link SqlParser}.
 */
@NullMarked
package dev.duroc.sqlparser;

import org.jspecify.annotations.NullMarked;
