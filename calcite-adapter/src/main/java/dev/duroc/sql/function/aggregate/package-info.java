/**
 * The aggregate functions that Calcite lacks. Start at {@link NamedAggregate}.
 *
 * <p>May depend on {@code sql.function.base} and what it may.
 */
@NullMarked
package dev.duroc.sql.function.aggregate;

import org.jspecify.annotations.NullMarked;
