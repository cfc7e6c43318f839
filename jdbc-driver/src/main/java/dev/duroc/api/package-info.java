/**
 * What a Java program may call besides JDBC: the {@link Translator}.
 *
 * <p>May depend on {@code session}, {@code builtin.form} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.api;

import org.jspecify.annotations.NullMarked;
