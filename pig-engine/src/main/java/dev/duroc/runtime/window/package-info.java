/**
 * Window functions over sorted records. {@link RankingOperator} numbers rows as they stream past.
 * {@link WindowOperator} buffers one partition at a time, for functions that read other rows.
 *
 * <p>A record's key is the length of its partition key, then that key, then its sort key.
 */
@NullMarked
package dev.duroc.runtime.window;

import org.jspecify.annotations.NullMarked;
