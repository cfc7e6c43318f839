/**
 * The SQL equivalents of Pig's built-in functions, by dialect. A builtin declares its {@link
 * SqlTemplate} beside its signature.
 */
@NullMarked
package dev.duroc.builtin.template;

import org.jspecify.annotations.NullMarked;
