package dev.duroc.sql;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.algebra.FileScan;
import dev.duroc.catalog.Table;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Feature;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.ClauseSpans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * A planned query, ready to run or translate.
 *
 * @param text the statement as the user wrote it
 * @param plan the plan as written: nothing is merged or simplified, and subqueries are expressions
 * @param columnNames the names of the result columns, which, unlike the plan's field names, may
 *     repeat
 * @param parameterTypes the type of each {@code ?}, in order, unless their values were given
 * @param tables the table that each scan of the plan reads
 * @param clauses the SELECT that each node of the plan came from
 * @param references for each node that represents a FROM item, how the query refers to it
 * @param replanner plans the same text again without a feature; null if the plan is not of a text
 */
public record PlannedQuery(
    Span text,
    RelNode plan,
    List<String> columnNames,
    List<RelDataType> parameterTypes,
    Map<FileScan, Table> tables,
    Map<RelNode, ClauseSpans> clauses,
    Map<RelNode, RelationReference> references,
    @Nullable Function<Feature, PlannedQuery> replanner) {

  public PlannedQuery(
      Span text,
      RelNode plan,
      List<String> columnNames,
      List<RelDataType> parameterTypes,
      Map<FileScan, Table> tables,
      Map<RelNode, ClauseSpans> clauses,
      Map<RelNode, RelationReference> references) {
    this(text, plan, columnNames, parameterTypes, tables, clauses, references, null);
  }

  /**
   * This query as {@link SqlPlanner#without} plans it, over the tables as they are now. It is this
   * query itself if its dialect lacks the feature.
   */
  public PlannedQuery without(Feature feature) {
    return replanner == null || !text.dialect().has(feature) ? this : replanner.apply(feature);
  }

  /** The plan of the rows that a client is given, in which a CHAR(n) is padded. */
  public RelNode resultPlan() {
    try {
      return text.dialect().isDefault() ? FormRestorer.ofResult(plan) : NegativeZeros.hidden(plan);
    } catch (DurocException e) {
      throw e.orAt(text);
    }
  }

  /** How each column is printed. */
  public List<PrintedForm> printedForms() {
    return text.dialect().isDefault()
        ? new PrintedForms().of(plan)
        : Collections.nCopies(columnNames.size(), PrintedForm.Simple.PLAIN);
  }

  PlannedQuery withReplanner(Function<Feature, PlannedQuery> other) {
    return new PlannedQuery(
        text, plan, columnNames, parameterTypes, tables, clauses, references, other);
  }

  /** Wraps a plan that did not come from a SELECT as a query for all of its rows. */
  static PlannedQuery of(Span text, RelNode plan, Map<FileScan, Table> tables) {
    return new PlannedQuery(
        text, plan, plan.getRowType().getFieldNames(), List.of(), tables, Map.of(), Map.of());
  }

  /** Returns this query, or fails if it has a parameter with no value. */
  @CanIgnoreReturnValue
  public PlannedQuery requireBound() {
    if (!parameterTypes.isEmpty()) {
      throw unbound(text);
    }
    return this;
  }

  public static DurocException unbound(Span where) {
    return Diagnostic.error(ErrorCode.UNDEFINED_PARAMETER, "no value was given for `?`")
        .at(where)
        .fix("write the value itself, or prepare this statement on its own through JDBC")
        .toException();
  }

  /**
   * The column names of a table or view that is created from this query.
   *
   * @param given the names that the CREATE statement gives to the leading columns
   */
  public List<String> columnNamesFor(List<String> given, SqlToken relation) {
    if (given.size() > columnNames.size()) {
      throw Diagnostic.error(
              ErrorCode.INVALID_STATEMENT, "`" + relation.unquoted() + "` names too many columns")
          .at(relation.span())
          .because("it names " + given.size() + ", and its query has " + columnNames.size())
          .toException();
    }
    List<String> names = new ArrayList<>(given);
    Set<String> taken = new HashSet<>();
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
