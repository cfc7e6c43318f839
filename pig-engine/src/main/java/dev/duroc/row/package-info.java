/**
 * Rows as bytes, which is how they cross from one stage to the next and how keys are hashed and
 * sorted. {@link RowWriter} and {@link RowReader} pack and unpack them; {@link SortKeys} writes
 * keys whose bytes sort as their values do.
 *
 * <p>May depend on {@code value} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.row;

import org.jspecify.annotations.NullMarked;
