/**
 * What statements have to show. A {@link Result} is a {@link Table} or a {@link Text}.
 *
 * <p>Depends on no other package of {@code session}.
 */
@NullMarked
package dev.duroc.session.result;

import org.jspecify.annotations.NullMarked;
