/** SQL's arithmetic operators and numeric functions. */
@NullMarked
package dev.duroc.sql.function.number;

import org.jspecify.annotations.NullMarked;
