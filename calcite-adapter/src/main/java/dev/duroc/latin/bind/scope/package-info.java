/**
 * What a name can mean at one place in a script, and the errors for names and types that do not
 * fit. Start at {@link Scope}.
 *
 * <p>May depend on what {@code latin.bind} may, and on no other part of it.
 */
@NullMarked
package dev.duroc.latin.bind.scope;

import org.jspecify.annotations.NullMarked;
