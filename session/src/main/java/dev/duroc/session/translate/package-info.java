/**
 * Passes a session's scripts and aliases to the translators. Start at {@link SessionTranslator}.
 */
@NullMarked
package dev.duroc.session.translate;

import org.jspecify.annotations.NullMarked;
