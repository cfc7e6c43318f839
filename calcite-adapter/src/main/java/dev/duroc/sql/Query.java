package dev.duroc.sql;

import dev.duroc.algebra.FileScan;
import dev.duroc.catalog.Table;
import dev.duroc.diagnostic.Span;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;

/**
 * A query that is ready to run or to translate.
 *
 * @param text the statement as the user wrote it
 * @param plan the plan as written: nothing is merged or simplified, and subqueries are expressions
 * @param columnNames the names of the result's columns, which unlike the plan's may repeat
 * @param parameterTypes the type of each {@code ?}, in order
 * @param tables the table that each scan of the plan reads
 * @param clauses the SELECT that each node of the plan came from
 */
public record Query(
    Span text,
    RelNode plan,
    List<String> columnNames,
    List<RelDataType> parameterTypes,
    Map<FileScan, Table> tables,
    Map<RelNode, Clauses> clauses) {}
