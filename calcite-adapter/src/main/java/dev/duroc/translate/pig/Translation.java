package dev.duroc.translate.pig;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.RexTrees;
import dev.duroc.algebra.Subquery;
import dev.duroc.catalog.Table;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.Clauses;
import dev.duroc.sql.Query;
import dev.duroc.sqltext.Token;
import dev.duroc.translate.pig.expression.Terms;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * The translation of one query: what every kind of node needs, and the choice between the kinds.
 */
final class Translation {
  private final Query query;
  private final Script script;

  Translation(Query query, Script script) {
    this.query = query;
    this.script = script;
  }

  Relation run(String name, @Nullable List<String> columns) {
    refuseSubqueries(query.plan());
    for (RelDataTypeField column : query.plan().getRowType().getFieldList()) {
      if (SqlTypeUtil.isInterval(column.getType())) {
        throw Terms.refusal("a result that is an interval")
            .at(clause(query.plan(), Clauses.Clause.SELECT))
            .fix("select its length in seconds: `EXTRACT(EPOCH FROM ...)`")
            .toException();
      }
    }
    Demand demand = Demand.ofResult(query.plan().getRowType());
    Relation rows =
        translate(query.plan(), columns == null ? demand : demand.inspecting(demand.used()));
    if (columns != null) {
      SortedMap<Integer, Relation.Column> named = new TreeMap<>();
      rows.columns()
          .forEach((i, column) -> named.put(i, new Relation.Column(columns.get(i), column.term())));
      rows = rows.with(named);
    }
    rows = rows.settle("selected", script);
    return rows.as(script.conclude(rows.alias(), name));
  }

  Relation translate(RelNode node, Demand demand) {
    if (node instanceof NamedRows named) {
      return named
          .rows()
          .with(new TreeMap<>(Maps.filterKeys(named.rows().columns(), demand.used()::get)));
    } else if (node instanceof FileScan scan) {
      Table table = query.tables().get(scan);
      if (table == null) {
        throw Terms.refusal("a view that is a script").toException();
      }
      return Loads.translate(table, scan, demand, this);
    } else if (node instanceof Filter filter) {
      return Filters.translate(filter, demand, this);
    } else if (node instanceof Project project) {
      return Projections.translate(project, demand, this);
    } else if (node instanceof Aggregate aggregate) {
      return Groupings.translate(aggregate, demand, this);
    } else if (node instanceof Sort sort) {
      return Sorts.translate(sort, demand, this);
    } else if (node instanceof Join || node instanceof Correlate) {
      throw Terms.refusal("a join").at(clause(node, Clauses.Clause.FROM)).toException();
    } else if (node instanceof SetOp operation) {
      Span word = find(token -> token.is("UNION", "INTERSECT", "EXCEPT", "MINUS"));
      throw Terms.refusal(word.equals(Span.NOWHERE) ? "VALUES" : operation.kind.name())
          .at(word)
          .toException();
    }
    throw Terms.refusal("a query that reads no table")
        .because("every relation in Pig starts from a file")
        .toException();
  }

  Script script() {
    return script;
  }

  /** Whether two nodes come from the same SELECT. */
  boolean together(RelNode one, RelNode other) {
    return Objects.equals(query.clauses().get(one), query.clauses().get(other));
  }

  /** Where the SELECT that a node comes from has this clause, or {@link Span#NOWHERE}. */
  Span clause(RelNode node, Clauses.Clause clause) {
    return Optional.ofNullable(query.clauses().get(node))
        .flatMap(clauses -> clauses.get(clause))
        .orElse(Span.NOWHERE);
  }

  /** Quotes a clause above the next statement. */
  void quote(RelNode node, Clauses.Clause clause) {
    script.quote(Quote.of(clause(node, clause)));
  }

  /** Whether the rows that {@code node} reads have been grouped by its own SELECT. */
  boolean followsGrouping(RelNode node) {
    return node.getInputs().stream()
        .anyMatch(
            input ->
                together(node, input) && (input instanceof Aggregate || followsGrouping(input)));
  }

  private void refuseSubqueries(RelNode node) {
    for (RexNode call : RexTrees.find(node, part -> Subquery.of(part) != null)) {
      throw Terms.refusal("a subquery")
          .at(clause(requireNonNull(Subquery.of(call)).plan(), Clauses.Clause.SELECT))
          .toException();
    }
    node.getInputs().forEach(this::refuseSubqueries);
  }

  private Span find(Predicate<Token> wanted) {
    return Token.scan(query.text()).stream()
        .filter(wanted)
        .map(Token::span)
        .findFirst()
        .orElse(Span.NOWHERE);
  }
}
