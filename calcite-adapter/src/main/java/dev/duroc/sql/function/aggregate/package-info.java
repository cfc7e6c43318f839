/** The aggregate functions that Calcite lacks. Start at {@link ReducibleAggregate}. */
@NullMarked
package dev.duroc.sql.function.aggregate;

import org.jspecify.annotations.NullMarked;
