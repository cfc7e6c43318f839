package dev.duroc.sql.dialect;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.RelNodes;
import dev.duroc.catalog.ColumnType;
import dev.duroc.sql.function.cast.SqlCasts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rex.RexInputRef;

/**
 * Traces the fields of a plan back to the columns that they copy, for those columns' declared
 * types.
 */
public final class ColumnOrigins {
  private final Map<RelNode, List<Optional<ColumnType>>> traced = new HashMap<>();

  /** The type of the column that each field copies, where there is one. */
  public List<Optional<ColumnType>> of(RelNode node) {
    List<Optional<ColumnType>> fields = traced.get(node);
    if (fields == null) {
      fields = trace(node);
      traced.put(node, fields);
    }
    return fields;
  }

  private List<Optional<ColumnType>> trace(RelNode node) {
    List<Optional<ColumnType>> inputs =
        node.getInputs().stream().flatMap(input -> of(input).stream()).toList();
    List<Optional<ColumnType>> leading = List.of();
    if (node instanceof FileScan scan) {
      leading = Lists.transform(scan.columns(), ColumnOrigins::declaredFor);
    } else if (node instanceof Project project) {
      leading =
          Lists.transform(
              project.getProjects(),
              value ->
                  SqlCasts.withoutWidening(value) instanceof RexInputRef field
                      ? inputs.get(field.getIndex())
                      : Optional.empty());
    } else if (node instanceof Aggregate aggregate) {
      leading = Lists.transform(aggregate.getGroupSet().asList(), inputs::get);
    } else if (node instanceof SetOp) {
      // The result of a set operation has its first input's collation, and is no ENUM.
      leading =
          Lists.transform(
              inputs, column -> column.map(type -> type.withMembers(ImmutableList.of())));
    } else if (node instanceof BiRel
        || (node instanceof SingleRel single
            && single.getRowType().equals(single.getInput().getRowType()))) {
      leading = inputs;
    }
    return Stream.concat(leading.stream(), Stream.generate(Optional::<ColumnType>empty))
        .limit(RelNodes.width(node))
        .toList();
  }

  private static Optional<ColumnType> declaredFor(FileScan.Column column) {
    return Optional.ofNullable(column.parser() instanceof ColumnType type ? type : null);
  }
}
