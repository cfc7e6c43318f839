/**
 * The interfaces through which the binder resolves user-defined functions, loaders and storers.
 * Start at {@link UserCodeResolver}.
 */
@NullMarked
package dev.duroc.latin.extension;

import org.jspecify.annotations.NullMarked;
