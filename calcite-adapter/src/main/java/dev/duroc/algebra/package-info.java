/**
 * Duroc's additions to Calcite's relational algebra, which is its one intermediate representation.
 *
 * <p>{@link PhysicalType} says how each type is held at run time. {@link JavaMethodOperator} wraps
 * a static Java method as an operator, which is how nearly every function and all of Pig's
 * arithmetic are implemented. {@link FileScan}, {@link CoGroup}, {@link Flatten} and {@link
 * GroupKeySort} are the relational operators that Calcite lacks.
 */
@NullMarked
package dev.duroc.algebra;

import org.jspecify.annotations.NullMarked;
