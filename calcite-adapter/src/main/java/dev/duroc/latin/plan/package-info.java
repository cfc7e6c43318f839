/**
 * The bound Pig plan: what a script means once names are resolved and every cast is written out. A
 * {@link Relation} keeps the alias, the schema and the position that the algebra has no place for.
 *
 * <p>May depend on {@code builtin}, {@code algebra} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.latin.plan;

import org.jspecify.annotations.NullMarked;
