/**
 * Replaces parameters in a script's text, and remembers where each character came from. Start at
 * {@link Parameters}.
 *
 * <p>May depend on {@code diagnostic}.
 */
@NullMarked
package dev.duroc.latin.preprocess;

import org.jspecify.annotations.NullMarked;
