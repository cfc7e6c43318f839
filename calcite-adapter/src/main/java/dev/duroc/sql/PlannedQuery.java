package dev.duroc.sql;

import dev.duroc.algebra.FileScan;
import dev.duroc.catalog.Table;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.parse.ClauseSpans;
import dev.duroc.sqllexer.SqlToken;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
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
 * @param mentions how the query brings in the nodes that stand for an item of FROM
 */
public record PlannedQuery(
    Span text,
    RelNode plan,
    List<String> columnNames,
    List<RelDataType> parameterTypes,
    Map<FileScan, Table> tables,
    Map<RelNode, ClauseSpans> clauses,
    Map<RelNode, RelationReference> mentions) {

  /** The query for all the rows of a plan that no SELECT made. */
  static PlannedQuery of(Span text, RelNode plan, Map<FileScan, Table> tables) {
    return new PlannedQuery(
        text, plan, plan.getRowType().getFieldNames(), List.of(), tables, Map.of(), Map.of());
  }

  /**
   * The names of the columns of a table or a view that is made of this query.
   *
   * @param given the names that its statement gives to the first columns
   */
  public List<String> namedBy(List<String> given, SqlToken relation) {
    if (given.size() > columnNames.size()) {
      throw Diagnostic.error(
              ErrorCode.INVALID_STATEMENT, "`" + relation.unquoted() + "` names too many columns")
          .at(relation.span())
          .because("it names " + given.size() + ", and its query has " + columnNames.size())
          .toException();
    }
    List<String> names = new ArrayList<>(given);
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.addAll(columnNames.subList(given.size(), columnNames.size()));
    for (int i = 0; i < names.size(); i++) {
      if (names.get(i).equals("?column?")) {
        names.set(i, "column" + (i + 1));
      }
      if (!taken.add(names.get(i))) {
        throw Diagnostic.error(
                ErrorCode.DUPLICATE_NAME,
                "`" + relation.unquoted() + "` would have two columns named `" + names.get(i) + "`")
            .at(relation.span())
            .fix("rename one of them with AS")
            .toException();
      }
    }
    return names;
  }
}
