/**
 * Substitutes parameters in a script, and maps each character back to its source position. Start at
 * {@link ScriptParameters}.
 */
@NullMarked
package dev.duroc.latin.preprocess;

import org.jspecify.annotations.NullMarked;
