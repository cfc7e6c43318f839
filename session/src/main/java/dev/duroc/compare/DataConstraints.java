package dev.duroc.compare;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.algebra.CoGroup;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.Subquery;
import dev.duroc.catalog.Table;
import dev.duroc.codegen.LiteralGenerator;
import dev.duroc.sqltype.TypedValueFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.Util;

/**
 * What the plans give away about telling data: which columns must share values for rows to meet,
 * and which constants each column is held against.
 */
final class DataConstraints {
  /** A column of a table. */
  record Place(TestTable table, int column) {}

  private final TableSubstitution tableSubstitution;
  private final MutableGraph<Place> links = GraphBuilder.undirected().allowsSelfLoops(true).build();
  private final SetMultimap<Place, String> constants = LinkedHashMultimap.create();
  private final Map<RelNode, List<Set<Place>>> origins = new HashMap<>();

  DataConstraints(TableSubstitution tableSubstitution, List<RelNode> plans) {
    this.tableSubstitution = tableSubstitution;
    for (TestTable table : tableSubstitution.sheets()) {
      IntStream.range(0, table.width()).forEach(column -> links.addNode(new Place(table, column)));
      table.table().keys().foreign().forEach(key -> follow(table, key));
    }
    plans.forEach(plan -> originsOf(plan, List.of()));
  }

  /** The columns that draw on the same values as one, which is among them. */
  Set<Place> domainOf(Place place) {
    return Graphs.reachableNodes(links, place);
  }

  Set<String> constantsOf(Place place) {
    return constants.get(place);
  }

  private void follow(TestTable child, Table.ForeignKey key) {
    for (TestTable parent : tableSubstitution.sheets()) {
      List<Integer> to = parent.columnsNamed(TestDatabase.referenced(key, parent));
      List<Integer> from = child.columnsNamed(key.columns());
      for (int i = 0; i < to.size() && !from.contains(-1); i++) {
        links.putEdge(new Place(child, from.get(i)), new Place(parent, to.get(i)));
      }
    }
  }

  /**
   * The columns that each field of a node is made from, given those of a subquery's outer values.
   */
  private List<Set<Place>> originsOf(RelNode node, List<Set<Place>> outer) {
    List<Set<Place>> known = origins.get(node);
    if (known == null) {
      known = new ArrayList<>(derive(node, outer));
      known.addAll(Collections.nCopies(RelNodes.width(node), Set.of()));
      known = known.subList(0, RelNodes.width(node));
      origins.put(node, known);
    }
    return known;
  }

  private List<Set<Place>> derive(RelNode node, List<Set<Place>> outer) {
    List<List<Set<Place>>> inputs =
        node.getInputs().stream().map(input -> originsOf(input, outer)).toList();
    Scope scope = new Scope(inputs.stream().flatMap(List::stream).toList(), outer);
    if (node instanceof FileScan scan) {
      TestTable table = tableSubstitution.sheetOf(scan);
      return Lists.transform(
          scan.columns(),
          field ->
              table == null || table.columnAt(field.position()) < 0
                  ? Set.of()
                  : Set.of(new Place(table, table.columnAt(field.position()))));
    } else if (node instanceof Project project) {
      return project.getProjects().stream().map(value -> read(value, scope)).toList();
    } else if (node instanceof Filter filter) {
      read(filter.getCondition(), scope);
    } else if (node instanceof Join join) {
      read(join.getCondition(), scope);
    } else if (node instanceof Aggregate aggregate) {
      List<Set<Place>> fields = new ArrayList<>();
      aggregate.getGroupSet().forEach(key -> fields.add(scope.fields().get(key)));
      for (AggregateCall call : aggregate.getAggCallList()) {
        boolean counts =
            call.getAggregation().getKind() == SqlKind.COUNT || call.getArgList().isEmpty();
        fields.add(counts ? Set.of() : scope.fields().get(call.getArgList().get(0)));
      }
      return fields;
    } else if (node instanceof SetOp || node instanceof CoGroup) {
      int shared = node instanceof CoGroup group ? group.keyCount() : RelNodes.width(node);
      for (List<Set<Place>> input : inputs) {
        IntStream.range(0, shared).forEach(i -> link(inputs.get(0).get(i), input.get(i)));
      }
    }
    return scope.fields();
  }

  private record Scope(List<Set<Place>> fields, List<Set<Place>> outer) {}

  /** Takes in what an expression compares, and gives the columns that it is made from. */
  @CanIgnoreReturnValue
  private Set<Place> read(RexNode expression, Scope scope) {
    if (expression instanceof RexInputRef field) {
      return scope.fields().get(field.getIndex());
    } else if (expression instanceof RexFieldAccess access) {
      return read(access.getReferenceExpr(), scope);
    }
    if (!(expression instanceof RexCall call)) {
      return Set.of();
    } else if (Subquery.Outer.indexOf(call) >= 0) {
      return scope.outer().get(Subquery.Outer.indexOf(call));
    }
    List<Set<Place>> operands = call.getOperands().stream().map(it -> read(it, scope)).toList();
    if (call.getOperator() instanceof Subquery subquery) {
      int compared = subquery.compared(call).size();
      List<Set<Place>> inner = originsOf(subquery.plan(), Util.skip(operands, compared));
      IntStream.range(0, compared).forEach(i -> link(operands.get(i), inner.get(i)));
      return subquery.form() == Subquery.Form.SCALAR ? inner.get(0) : Set.of();
    }
    Set<Place> all = new LinkedHashSet<>();
    operands.forEach(all::addAll);
    if (call.isA(SqlKind.COMPARISON) && operands.size() == 2) {
      link(operands.get(0), operands.get(1));
    }
    if (call.getType().getSqlTypeName() == SqlTypeName.BOOLEAN) {
      if (!call.isA(Set.of(SqlKind.AND, SqlKind.OR, SqlKind.NOT, SqlKind.CASE))) {
        all.forEach(place -> constants.putAll(place, literalsIn(call)));
      }
      return Set.of();
    }
    return all;
  }

  private void link(Set<Place> left, Set<Place> right) {
    if (left.size() == 1 && right.size() == 1) {
      links.putEdge(left.iterator().next(), right.iterator().next());
    }
  }

  private static List<String> literalsIn(RexNode expression) {
    if (expression instanceof RexCall call) {
      return call.getOperands().stream().flatMap(operand -> literalsIn(operand).stream()).toList();
    }
    return expression instanceof RexLiteral literal
            && literal.getTypeName() != SqlTypeName.SYMBOL
            && LiteralGenerator.value(literal, literal.getType()) instanceof Comparable<?> value
        ? List.of(TypedValueFormatter.of(value, literal.getType()))
        : List.of();
  }
}
