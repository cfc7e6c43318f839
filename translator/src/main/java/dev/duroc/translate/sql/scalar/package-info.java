/**
 * Translates Pig's scalar operators, casts and functions into equivalent SQL. Most builtins declare
 * a template; those here depend on a pattern or a format string.
 */
@NullMarked
package dev.duroc.translate.sql.scalar;

import org.jspecify.annotations.NullMarked;
