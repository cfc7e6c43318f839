/**
 * Translates a whole SQL file into one Pig Latin script, without executing it. Start at {@link
 * SqlScriptTranslator}.
 */
@NullMarked
package dev.duroc.translate.script;

import org.jspecify.annotations.NullMarked;
