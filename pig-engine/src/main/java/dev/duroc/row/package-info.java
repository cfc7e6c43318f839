/**
 * The binary row format, in which rows pass between stages and keys are hashed and sorted. {@link
 * RowWriter} and {@link RowReader} pack and unpack rows. {@link SortKeyEncoder} writes normalised
 * keys, whose bytes sort in the order of their values.
 */
@NullMarked
package dev.duroc.row;

import org.jspecify.annotations.NullMarked;
