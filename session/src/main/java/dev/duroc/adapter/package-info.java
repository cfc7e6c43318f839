/**
 * A data directory as a schema of stock Calcite. Start at {@link DurocSchemaFactory}. The two
 * planners share no plan or type: each scan is a query that Duroc runs.
 */
@NullMarked
package dev.duroc.adapter;

import org.jspecify.annotations.NullMarked;
