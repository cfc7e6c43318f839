/**
 * Regular expressions. {@link RegexParser} translates PostgreSQL's syntax to Java's, and {@link
 * Regex} finds the match that PostgreSQL would choose.
 */
@NullMarked
package dev.duroc.sql.function.regex;

import org.jspecify.annotations.NullMarked;
