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
 * Hints for generating test data, derived from the plans: which columns must share values for rows
 * to match, and which constants each column is compared with.
 */
final class DataConstraints {
  /** A column of a test table. */
  record TableColumn(TestTable table, int column) {}

  private final TableSubstitution substitution;
  private final MutableGraph<TableColumn> links =
      GraphBuilder.undirected().allowsSelfLoops(true).build();
  private final SetMultimap<TableColumn, String> constants = LinkedHashMultimap.create();
  private final Map<RelNode, List<Set<TableColumn>>> origins = new HashMap<>();

  DataConstraints(TableSubstitution substitution, List<RelNode> plans) {
    this.substitution = substitution;
    for (TestTable table : substitution.testTables()) {
      IntStream.range(0, table.width())
          .forEach(column -> links.addNode(new TableColumn(table, column)));
      table.table().keys().foreign().forEach(key -> linkForeignKey(table, key));
    }
    plans.forEach(plan -> originsOf(plan, List.of()));
  }

  /**
   * The columns that draw their values from the same domain as the given column, including that
   * column.
   */
  Set<TableColumn> domainOf(TableColumn tableColumn) {
    return Graphs.reachableNodes(links, tableColumn);
  }

  Set<String> constantsOf(TableColumn tableColumn) {
    return constants.get(tableColumn);
  }

  private void linkForeignKey(TestTable child, Table.ForeignKey key) {
    for (TestTable parent : substitution.testTables()) {
      List<Integer> to = parent.columnsNamed(TestDatabase.referenced(key, parent));
      List<Integer> from = child.columnsNamed(key.columns());
      for (int i = 0; i < to.size() && !from.contains(-1); i++) {
        links.putEdge(new TableColumn(child, from.get(i)), new TableColumn(parent, to.get(i)));
      }
    }
  }

  /**
   * The lineage of a node: the table columns that each field derives from. {@code outer} is the
   * lineage of a correlated subquery's outer values.
   */
  private List<Set<TableColumn>> originsOf(RelNode node, List<Set<TableColumn>> outer) {
    List<Set<TableColumn>> known = origins.get(node);
    if (known == null) {
      known = new ArrayList<>(derive(node, outer));
      known.addAll(Collections.nCopies(RelNodes.width(node), Set.of()));
      known = known.subList(0, RelNodes.width(node));
      origins.put(node, known);
    }
    return known;
  }

  private List<Set<TableColumn>> derive(RelNode node, List<Set<TableColumn>> outer) {
    List<List<Set<TableColumn>>> inputs =
        node.getInputs().stream().map(input -> originsOf(input, outer)).toList();
    Scope scope = new Scope(inputs.stream().flatMap(List::stream).toList(), outer);
    if (node instanceof FileScan scan) {
      TestTable table = substitution.testTableOf(scan);
      return Lists.transform(
          scan.columns(),
          field ->
              table == null || table.columnAt(field.position()) < 0
                  ? Set.of()
                  : Set.of(new TableColumn(table, table.columnAt(field.position()))));
    } else if (node instanceof Project project) {
      return project.getProjects().stream().map(value -> analyze(value, scope)).toList();
    } else if (node instanceof Filter filter) {
      analyze(filter.getCondition(), scope);
    } else if (node instanceof Join join) {
      analyze(join.getCondition(), scope);
    } else if (node instanceof Aggregate aggregate) {
      List<Set<TableColumn>> fields = new ArrayList<>();
      aggregate.getGroupSet().forEach(key -> fields.add(scope.fields().get(key)));
      for (AggregateCall call : aggregate.getAggCallList()) {
        boolean counts =
            call.getAggregation().getKind() == SqlKind.COUNT || call.getArgList().isEmpty();
        fields.add(counts ? Set.of() : scope.fields().get(call.getArgList().get(0)));
      }
      return fields;
    } else if (node instanceof SetOp || node instanceof CoGroup) {
      int shared = node instanceof CoGroup group ? group.keyCount() : RelNodes.width(node);
      for (List<Set<TableColumn>> input : inputs) {
        IntStream.range(0, shared).forEach(i -> link(inputs.get(0).get(i), input.get(i)));
      }
    }
    return scope.fields();
  }

  private record Scope(List<Set<TableColumn>> fields, List<Set<TableColumn>> outer) {}

  /**
   * Records the comparisons in an expression, and returns the table columns that it derives from.
   */
  @CanIgnoreReturnValue
  private Set<TableColumn> analyze(RexNode expression, Scope scope) {
    if (expression instanceof RexInputRef field) {
      return scope.fields().get(field.getIndex());
    } else if (expression instanceof RexFieldAccess access) {
      return analyze(access.getReferenceExpr(), scope);
    }
    if (!(expression instanceof RexCall call)) {
      return Set.of();
    } else if (Subquery.Outer.indexOf(call) >= 0) {
      return scope.outer().get(Subquery.Outer.indexOf(call));
    }
    List<Set<TableColumn>> operands =
        call.getOperands().stream().map(it -> analyze(it, scope)).toList();
    if (call.getOperator() instanceof Subquery subquery) {
      int compared = subquery.compared(call).size();
      List<Set<TableColumn>> inner = originsOf(subquery.plan(), Util.skip(operands, compared));
      IntStream.range(0, compared).forEach(i -> link(operands.get(i), inner.get(i)));
      return subquery.form() == Subquery.Form.SCALAR ? inner.get(0) : Set.of();
    }
    Set<TableColumn> all = new LinkedHashSet<>();
    operands.forEach(all::addAll);
    if (call.isA(SqlKind.COMPARISON) && operands.size() == 2) {
      link(operands.get(0), operands.get(1));
    }
    if (call.getType().getSqlTypeName() == SqlTypeName.BOOLEAN) {
      if (!call.isA(Set.of(SqlKind.AND, SqlKind.OR, SqlKind.NOT, SqlKind.CASE))) {
        all.forEach(tableColumn -> constants.putAll(tableColumn, literalsIn(call)));
      }
      return Set.of();
    }
    return all;
  }

  private void link(Set<TableColumn> left, Set<TableColumn> right) {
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
