/**
 * The operators and functions of json and jsonb. One that both types have is declared for each by
 * one loop, and implemented once.
 */
@NullMarked
package dev.duroc.sql.function.json;

import org.jspecify.annotations.NullMarked;
