/** SQL's lexical rules: {@link SqlToken tokens}, comments and {@link Quoting quoting}. */
@NullMarked
package dev.duroc.sqllexer;

import org.jspecify.annotations.NullMarked;
