/**
 * Runs what users type, in either language, for every entry point. Start at {@link Session}; a
 * {@link Script} steps through one text and hands out its results. This package decides what each
 * statement needs, and those beneath it do the work.
 *
 * <p>May depend on every other package of this module and of {@code calcite-adapter}. None of them
 * depends on it, and nor do those beneath it.
 */
@NullMarked
package dev.duroc.session;

import org.jspecify.annotations.NullMarked;
