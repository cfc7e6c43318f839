/**
 * The engine's entry point, which executes plans and returns rows or text. Start at {@link Engine}.
 */
@NullMarked
package dev.duroc.engine;

import org.jspecify.annotations.NullMarked;
