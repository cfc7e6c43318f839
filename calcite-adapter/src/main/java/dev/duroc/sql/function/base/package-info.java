/**
 * What every family of functions is made with: signatures, the kinds of value that they name, and
 * the errors of a call at run time.
 *
 * <p>May depend on {@code sqltext}, {@code algebra}, {@code value}, {@code help} and {@code
 * diagnostic}.
 */
@NullMarked
package dev.duroc.sql.function.base;

import org.jspecify.annotations.NullMarked;
