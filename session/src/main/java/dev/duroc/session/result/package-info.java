/** The results of statements. A {@link Result} is a {@link RowsResult} or a {@link TextResult}. */
@NullMarked
package dev.duroc.session.result;

import org.jspecify.annotations.NullMarked;
