package dev.duroc.sql;

import dev.duroc.algebra.RelNodes;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Repairs what Calcite gets wrong in {@code GROUPING SETS ((k, k + 1), k + 1)}. It takes each
 * mention of {@code k + 1} outside GROUP BY to be nullable, since {@code k} is.
 */
final class GroupingSetTypes {
  private GroupingSetTypes() {}

  /** Points the arguments of GROUPING at the keys that differ from them only in nullability. */
  static AggregateCall withKeys(AggregateCall call, RelNode input, ImmutableBitSet keys) {
    if (call.getAggregation().getKind() != SqlKind.GROUPING
        || !(input instanceof Project project)) {
      return call;
    }
    List<String> fields = project.getProjects().stream().map(GroupingSetTypes::digest).toList();
    return call.withArgList(
        call.getArgList().stream()
            .map(field -> keys.get(field) ? field : fields.indexOf(fields.get(field)))
            .toList());
  }

  private static String digest(RexNode expression) {
    return expression.toString().replace(" NOT NULL", "");
  }

  /** Makes the leading fields of a plan nullable where the validator says that they are. */
  static RelNode asValidated(RelNode plan, RelDataType validated) {
    RelDataTypeFactory types = plan.getCluster().getTypeFactory();
    RelDataTypeFactory.Builder row = types.builder();
    boolean changed = false;
    for (RelDataTypeField field : plan.getRowType().getFieldList()) {
      boolean widens =
          !field.getType().isNullable()
              && field.getIndex() < validated.getFieldCount()
              && validated.getFieldList().get(field.getIndex()).getType().isNullable();
      row.add(
          field.getName(),
          widens ? types.createTypeWithNullability(field.getType(), true) : field.getType());
      changed |= widens;
    }
    return changed ? RelNodes.conform(plan, row.build()) : plan;
  }
}
