/**
 * Reads a file from start to end with libraries: bytes into text ({@link Decoding}), and text into
 * records ({@link CsvRecords}, {@link JsonRecords}). The catalog looks at files this way, and the
 * engine reads this way whatever its own scanner does not cover.
 *
 * <p>May depend on {@code algebra} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.records;

import org.jspecify.annotations.NullMarked;
