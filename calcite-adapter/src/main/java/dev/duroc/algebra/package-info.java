/**
 * The one intermediate representation: Calcite's relational algebra, and what Duroc adds to it.
 *
 * <p>{@link Representation} says how each type is held at run time. {@link Routine} turns a static
 * Java method into an operator, which is how nearly every function and all of Pig's arithmetic get
 * their meaning. {@link FileScan}, {@link CoGroup}, {@link Flatten} and {@link GroupOrder} are the
 * nodes that SQL has no word for.
 *
 * <p>May depend on {@code diagnostic} and {@code value}.
 */
@NullMarked
package dev.duroc.algebra;

import org.jspecify.annotations.NullMarked;
