package dev.duroc.algebra;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;

/**
 * Pig's GROUP and COGROUP: one row for each key, holding the key and a bag from each input.
 *
 * <p>Each input has the fields {@code (key..., tuple)}, with the same key types, and the result has
 * {@code (key..., bag...)}. Keys that contain a null never match across inputs. Rows come out in
 * the order of {@link GroupKeySort}, and each bag keeps the order of its input.
 */
public final class CoGroup extends AbstractRelNode {
  private final List<RelNode> inputs;

  public CoGroup(List<RelNode> inputs) {
    super(inputs.get(0).getCluster(), inputs.get(0).getCluster().traitSetOf(Convention.NONE));
    this.inputs = new ArrayList<>(inputs);
  }

  public int keyCount() {
    return inputs.get(0).getRowType().getFieldCount() - 1;
  }

  @Override
  public List<RelNode> getInputs() {
    return ImmutableList.copyOf(inputs);
  }

  @Override
  public void replaceInput(int ordinal, RelNode input) {
    inputs.set(ordinal, input);
    recomputeDigest();
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> newInputs) {
    return new CoGroup(newInputs);
  }

  @Override
  protected RelDataType deriveRowType() {
    RelDataTypeFactory types = getCluster().getTypeFactory();
    RelDataTypeFactory.Builder row = types.builder();
    for (RelDataTypeField key : inputs.get(0).getRowType().getFieldList().subList(0, keyCount())) {
      row.add(key.getName(), types.enforceTypeWithNullability(key.getType(), true));
    }
    for (RelNode input : inputs) {
      RelDataTypeField tuple = input.getRowType().getFieldList().get(keyCount());
      row.add(tuple.getName(), types.createArrayType(tuple.getType(), -1));
    }
    return row.uniquify().build();
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    for (int i = 0; i < inputs.size(); i++) {
      writer.input("input#" + i, inputs.get(i));
    }
    return writer.item("keys", keyCount());
  }
}
