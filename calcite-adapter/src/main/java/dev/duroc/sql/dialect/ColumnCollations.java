package dev.duroc.sql.dialect;

import com.google.common.collect.Lists;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.RelNodes;
import dev.duroc.catalog.ColumnType;
import dev.duroc.dialect.Collation;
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
 * Traces the fields of a plan back to the columns that they copy, for those columns' collations.
 */
final class ColumnCollations {
  private final Map<RelNode, List<Optional<Collation>>> traced = new HashMap<>();

  /** The declared collation of each field, where there is one. */
  List<Optional<Collation>> of(RelNode node) {
    List<Optional<Collation>> fields = traced.get(node);
    if (fields == null) {
      fields = trace(node);
      traced.put(node, fields);
    }
    return fields;
  }

  private List<Optional<Collation>> trace(RelNode node) {
    List<Optional<Collation>> inputs =
        node.getInputs().stream().flatMap(input -> of(input).stream()).toList();
    List<Optional<Collation>> leading = List.of();
    if (node instanceof FileScan scan) {
      leading = Lists.transform(scan.columns(), ColumnCollations::declaredFor);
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
    } else if (node instanceof BiRel
        || node instanceof SetOp
        || (node instanceof SingleRel single
            && single.getRowType().equals(single.getInput().getRowType()))) {
      leading = inputs;
    }
    return Stream.concat(leading.stream(), Stream.generate(Optional::<Collation>empty))
        .limit(RelNodes.width(node))
        .toList();
  }

  private static Optional<Collation> declaredFor(FileScan.Column column) {
    return Optional.ofNullable(
        column.parser() instanceof ColumnType type ? type.collation() : null);
  }
}
