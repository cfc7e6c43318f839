package dev.duroc.session;

import java.util.List;
import org.apache.calcite.rel.RelNode;

/**
 * A plan whose rows are to be shown.
 *
 * @param arguments the type of each {@code ?} in it
 */
record ResultPlan(
    RelNode plan, Table.Origin origin, List<Column> columns, List<Column> arguments) {}
