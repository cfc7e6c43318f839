package dev.duroc.sql;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.Subquery;
import dev.duroc.catalog.ColumnType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Traces values back to the CHAR(n) columns and casts that they copy. In a plan a CHAR(n) is a
 * VARCHAR(n) without trailing spaces, so its type does not tell.
 */
final class CharWidths {
  /** The width of any value that is not a CHAR(n). */
  static final int NONE = 0;

  private static final Set<SqlKind> SELECTING_FUNCTIONS =
      Sets.immutableEnumSet(
          SqlKind.MIN,
          SqlKind.MAX,
          SqlKind.LAG,
          SqlKind.LEAD,
          SqlKind.FIRST_VALUE,
          SqlKind.LAST_VALUE,
          SqlKind.NTH_VALUE);

  private final Map<RelNode, List<Integer>> traced = new HashMap<>();

  /** The width of each field. */
  List<Integer> of(RelNode node) {
    List<Integer> fields = traced.get(node);
    if (fields == null) {
      fields =
          Stream.concat(leading(node).stream(), Stream.generate(() -> NONE))
              .limit(RelNodes.width(node))
              .toList();
      traced.put(node, fields);
    }
    return fields;
  }

  /** The width of each field that a node's expressions can refer to. */
  List<Integer> ofInputs(RelNode node) {
    return node.getInputs().stream().flatMap(input -> of(input).stream()).toList();
  }

  /** The width of an expression, given those of the fields that it can refer to. */
  int of(RexNode value, List<Integer> fields) {
    if (value instanceof RexInputRef field) {
      return fields.get(field.getIndex());
    }
    if (!(value instanceof RexCall call) || !SqlTypeUtil.isCharacter(call.getType())) {
      return NONE;
    }
    Subquery subquery = Subquery.of(call);
    if (subquery != null) {
      return of(subquery.plan()).get(0);
    } else if (call.isA(SELECTING_FUNCTIONS) && call.operandCount() < 3) {
      return of(call.getOperands().get(0), fields);
    }
    // Only the trimming of a cast to CHAR(n) has a type with a length.
    return call.getOperator().getName().equals("RTRIM") && hasLength(call.getType())
        ? call.getType().getPrecision()
        : NONE;
  }

  static boolean hasLength(RelDataType type) {
    return SqlTypeUtil.isCharacter(type)
        && type.getPrecision() != RelDataType.PRECISION_NOT_SPECIFIED;
  }

  private List<Integer> leading(RelNode node) {
    List<Integer> inputs = ofInputs(node);
    if (node instanceof FileScan scan) {
      return Lists.transform(scan.columns(), CharWidths::declaredFor);
    } else if (node instanceof Project project) {
      return Lists.transform(project.getProjects(), value -> of(value, inputs));
    } else if (node instanceof Aggregate aggregate) {
      return RelNodes.concat(
          Lists.transform(aggregate.getGroupSet().asList(), inputs::get),
          Lists.transform(
              aggregate.getAggCallList(),
              call ->
                  SELECTING_FUNCTIONS.contains(call.getAggregation().getKind())
                      ? inputs.get(call.getArgList().get(0))
                      : NONE));
    } else if (node instanceof SetOp) {
      return IntStream.range(0, RelNodes.width(node)).mapToObj(i -> shared(node, i)).toList();
    }
    return node instanceof Join
            || node instanceof Correlate
            || node instanceof Filter
            || node instanceof Sort
        ? inputs
        : List.of();
  }

  /** The width that all inputs agree on. */
  private int shared(RelNode node, int field) {
    return node.getInputs().stream()
        .map(input -> of(input).get(field))
        .reduce((one, other) -> one.equals(other) ? one : NONE)
        .orElseThrow();
  }

  /** A column with a collation was declared in another dialect, and keeps that one's meaning. */
  private static int declaredFor(FileScan.Column column) {
    return column.parser() instanceof ColumnType type && type.isPadded() && type.collation() == null
        ? Math.max(type.precision(), NONE)
        : NONE;
  }
}
