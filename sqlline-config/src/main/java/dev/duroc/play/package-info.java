/**
 * {@code duroc play}: a page with both languages side by side, and the server behind it.
 *
 * <p>May depend on {@code web}, {@code print}, {@code session} and what they depend on.
 */
@NullMarked
package dev.duroc.play;

import org.jspecify.annotations.NullMarked;
