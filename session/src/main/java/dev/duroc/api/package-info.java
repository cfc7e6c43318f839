/** The Java API besides JDBC: the {@link Translator}. */
@NullMarked
package dev.duroc.api;

import org.jspecify.annotations.NullMarked;
