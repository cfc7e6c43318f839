package dev.duroc.algebra;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;

/**
 * Pig's FLATTEN of a bag: repeats each row for every tuple of the bag in one {@link #field}, with
 * that tuple in the bag's place. An empty bag drops the row. A null bag keeps it, with a null
 * tuple, so this is neither an inner nor an outer UNNEST.
 */
public final class Flatten extends SingleRel {
  private final int field;

  public Flatten(RelNode input, int field) {
    super(input.getCluster(), input.getCluster().traitSetOf(Convention.NONE), input);
    this.field = field;
  }

  public int field() {
    return field;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new Flatten(sole(inputs), field);
  }

  @Override
  protected RelDataType deriveRowType() {
    RelDataTypeFactory types = getCluster().getTypeFactory();
    RelDataTypeFactory.Builder row = types.builder();
    for (RelDataTypeField column : getInput().getRowType().getFieldList()) {
      RelDataType type = column.getType();
      if (column.getIndex() == field) {
        type = types.enforceTypeWithNullability(requireNonNull(type.getComponentType()), true);
      }
      row.add(column.getName(), type);
    }
    return row.build();
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("field", field);
  }
}
