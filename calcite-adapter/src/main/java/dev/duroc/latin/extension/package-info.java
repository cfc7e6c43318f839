/**
 * What the binder asks about the functions, loaders and storers that Duroc does not hold itself.
 * Start at {@link dev.duroc.latin.extension.Extensions}.
 *
 * <p>May depend on {@code latin.syntax}, {@code builtin}, {@code algebra} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.latin.extension;

import org.jspecify.annotations.NullMarked;
