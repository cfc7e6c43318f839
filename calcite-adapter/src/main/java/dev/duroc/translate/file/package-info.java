/**
 * Translates a whole file of SQL into one Pig Latin script, and changes nothing. Start at {@link
 * SqlFile}.
 *
 * <p>May depend on {@code translate.pig}, {@code translate.infer}, {@code statement}, {@code sql},
 * {@code latin.syntax}, {@code catalog}, {@code sqltext}, {@code algebra} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.translate.file;

import org.jspecify.annotations.NullMarked;
