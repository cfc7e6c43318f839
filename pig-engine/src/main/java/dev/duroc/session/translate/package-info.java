/**
 * Hands a session's texts and aliases to the translators. Start at {@link Translations}.
 *
 * <p>Of the packages of {@code session}, may depend on {@code workspace}, {@code plan} and {@code
 * run}.
 */
@NullMarked
package dev.duroc.session.translate;

import org.jspecify.annotations.NullMarked;
