package dev.duroc.translate.pig;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.duroc.algebra.FileScan;
import dev.duroc.catalog.Table;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.Query;
import dev.duroc.sql.parse.Clauses;
import dev.duroc.translate.pig.expression.Terms;
import dev.duroc.translate.pig.plan.Caption;
import dev.duroc.translate.pig.plan.Captions;
import dev.duroc.translate.pig.plan.Demand;
import dev.duroc.translate.pig.plan.Outline;
import dev.duroc.translate.pig.plan.Windowing;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * The translation of one query: what every kind of node needs, and the choice between the kinds.
 */
final class Translation {
  private final Query query;
  private final Script script;
  private final Outline outline;
  private final Map<RelNode, Relation> done = new HashMap<>();

  /** With {@code readAgain}, later queries may compute with the result. */
  Translation(Query query, boolean readAgain, Script script) {
    this.query = query;
    this.script = script;
    query.tables().values().stream()
        .min(Comparator.comparing(Table::name))
        .ifPresent(script::reading);
    this.outline = Outline.of(query, Demand.ofResult(query.plan().getRowType(), readAgain));
  }

  /** Writes the statements, and gives the result under this name, with these columns if any. */
  Relation run(String name, @Nullable List<String> columns) {
    if (query.plan().getRowType().getFieldList().stream()
        .anyMatch(column -> SqlTypeUtil.isInterval(column.getType()))) {
      throw Terms.refusal("a result that is an interval")
          .at(
              Optional.ofNullable(query.clauses().get(query.plan()))
                  .flatMap(clauses -> clauses.get(Clauses.Clause.SELECT))
                  .orElse(Span.NOWHERE))
          .fix("select its length in seconds: `EXTRACT(EPOCH FROM ...)`")
          .toException();
    }
    Relation rows = rows(outline.plan());
    if (columns != null) {
      SortedMap<Integer, Relation.Column> named = new TreeMap<>();
      rows.columns().forEach((i, column) -> named.put(i, column.named(columns.get(i))));
      rows = rows.with(named);
    }
    rows = rows.settle("selected", script);
    return rows.as(script.conclude(rows.alias(), name));
  }

  /** A node's rows. Their statements are written when they are first asked for. */
  Relation rows(RelNode node) {
    Relation rows = done.get(node);
    if (rows == null) {
      try {
        rows = translate(node).only(demand(node).used());
      } catch (DurocException e) {
        throw e.orAt(caption(node).span());
      }
      if (isShared(node)) {
        rows = shared(rows);
        script.share(rows.alias());
        script.splits();
      }
      done.put(node, rows);
    }
    return rows;
  }

  Script script() {
    return script;
  }

  Demand demand(RelNode node) {
    return outline.demands().of(node);
  }

  boolean isShared(RelNode node) {
    return outline.demands().readers(node) > 1;
  }

  Caption caption(RelNode node) {
    return outline.captions().of(node);
  }

  Captions captions() {
    return outline.captions();
  }

  /** Rows that several nodes can read without working anything out twice. Constants stay so. */
  private Relation shared(Relation rows) {
    SortedMap<Integer, Relation.Column> constants =
        Maps.filterValues(
            rows.columns(), column -> column != null && column.term().constant() != null);
    SortedMap<Integer, Relation.Column> columns = new TreeMap<>(rows.columns());
    columns.keySet().removeAll(constants.keySet());
    Relation computed = rows.with(columns).computed("prepared", script);
    columns = new TreeMap<>(computed.columns());
    columns.putAll(constants);
    return computed.with(columns);
  }

  private Relation translate(RelNode node) {
    if (node instanceof NamedRows named) {
      script.splits();
      return named.rows().about(named.rows().alias());
    } else if (node instanceof FileScan scan && query.tables().containsKey(scan)) {
      return Loads.translate(requireNonNull(query.tables().get(scan)), scan, this);
    } else if (node instanceof Values || (node instanceof Union && Constants.areIn(node))) {
      return Constants.translate(node, this);
    } else if (node instanceof Filter filter) {
      return Filters.translate(filter, this);
    } else if (node instanceof Project project) {
      return Projections.translate(project, this);
    } else if (node instanceof Aggregate aggregate) {
      return Groupings.translate(aggregate, this);
    } else if (node instanceof Sort sort) {
      return Sorts.translate(sort, this);
    } else if (node instanceof Windowing windowing) {
      return Windows.translate(windowing, this);
    } else if (node instanceof Union union) {
      return Unions.translate(union, this);
    } else if (node instanceof Join join) {
      return Joins.translate(join, this);
    }
    throw Terms.refusal("a view that is a script").toException();
  }
}
