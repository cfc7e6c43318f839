/** SQL's lexical rules, by {@link SqlDialect dialect}. Start at {@link SqlLexer}. */
@NullMarked
package dev.duroc.sqllexer;

import org.jspecify.annotations.NullMarked;
