/**
 * Runs statements in either language, for every entry point. Start at {@link Session}; a {@link
 * ScriptExecution} steps through one script and returns its results. This package dispatches each
 * statement, and the subpackages do the work.
 */
@NullMarked
package dev.duroc.session;

import org.jspecify.annotations.NullMarked;
