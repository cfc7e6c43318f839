/**
 * Binds the ways in and out of a script: loaders, storers, SQL's tables and STREAM. Start at {@link
 * Storage}.
 *
 * <p>May depend on {@code latin.bind.expression} and what it may.
 */
@NullMarked
package dev.duroc.latin.bind.storage;

import org.jspecify.annotations.NullMarked;
