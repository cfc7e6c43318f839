/** {@code duroc play}: a page that shows both languages side by side, and its HTTP endpoints. */
@NullMarked
package dev.duroc.play;

import org.jspecify.annotations.NullMarked;
