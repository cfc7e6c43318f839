/**
 * The Pig Latin front end. Start at {@link PigLatinCompiler}, which binds and lowers each parsed
 * statement, and returns the action that a session must take.
 */
@NullMarked
package dev.duroc.latin;

import org.jspecify.annotations.NullMarked;
