/**
 * Splits a script into statements, parses them one at a time, and explains syntax errors. Start at
 * {@link ScriptReader}.
 */
@NullMarked
package dev.duroc.latin.parse;

import org.jspecify.annotations.NullMarked;
