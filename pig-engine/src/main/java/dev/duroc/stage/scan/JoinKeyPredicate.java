package dev.duroc.stage.scan;

import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.row.IntegerKeySet;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;

/** The predicate that an integer field may be among the keys of a join's other side. */
public record JoinKeyPredicate(int field, IntegerKeySet keys) {
  private static final JavaMethodOperator MAY_JOIN =
      JavaMethodOperator.of("MAY_JOIN", IntegerKeySet.class, "mayContain");

  /** Recognises the result of {@link #over}. */
  static Optional<JoinKeyPredicate> of(RexNode predicate) {
    return MAY_JOIN.isCalledBy(predicate)
            && predicate instanceof RexCall call
            && call.getOperands().get(0) instanceof RexInputRef field
        ? Optional.of(
            new JoinKeyPredicate(
                field.getIndex(),
                (IntegerKeySet) ((JavaMethodOperator) call.getOperator()).boundConstants().get(0)))
        : Optional.empty();
  }

  /** This predicate as an expression over a node's rows. */
  public RexNode over(RelNode input) {
    RexBuilder rex = input.getCluster().getRexBuilder();
    RelDataTypeFactory types = rex.getTypeFactory();
    return MAY_JOIN
        .binding(keys)
        .call(
            rex,
            types.createTypeWithNullability(types.createSqlType(SqlTypeName.BOOLEAN), true),
            List.of(rex.makeInputRef(input, field)));
  }
}
