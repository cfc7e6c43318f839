/** SQL's lexical rules, by dialect. Start at {@link SqlLexer}. */
@NullMarked
package dev.duroc.sqllexer;

import org.jspecify.annotations.NullMarked;
