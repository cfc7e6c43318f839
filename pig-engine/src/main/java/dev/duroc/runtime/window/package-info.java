/**
 * Window functions over sorted records. {@link Ranks} numbers rows as they stream past; {@link
 * Partitions} holds one partition at a time for the functions that look at other rows.
 *
 * <p>A record's key is the length of its partition's key, that key, and then its sort key.
 */
@NullMarked
package dev.duroc.runtime.window;

import org.jspecify.annotations.NullMarked;
