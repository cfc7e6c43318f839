package dev.duroc.latin.lower;

import static java.util.Objects.requireNonNullElse;

import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.builtin.PigSqlConversions;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.latin.plan.BoundRelation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Builds the projections that convert rows between Pig types and SQL types. */
public final class TypeConversionProjections {
  private TypeConversionProjections() {}

  public static RelNode toSql(BoundRelation relation, RelNode plan) {
    Schema schema = relation.schema();
    if (schema == null) {
      throw Diagnostic.error(
              ErrorCode.INVALID_STATEMENT,
              "`" + requireNonNullElse(relation.alias(), "this relation") + "` has no columns")
          .because("it has no schema")
          .fix("name its fields with `AS (...)` where it is loaded or generated")
          .toException();
    }
    RelDataType row = PigSqlConversions.rowType(schema, plan.getCluster().getTypeFactory());
    return convert(plan, row, i -> PigSqlConversions.TO_SQL.binding(schema.get(i).type()));
  }

  static RelNode toPig(RelNode plan, Schema schema) {
    List<RelDataType> types = RelOptUtil.getFieldTypeList(plan.getRowType());
    return convert(
        plan,
        new PigRelTypes(plan.getCluster().getTypeFactory()).row(schema),
        i -> PigSqlConversions.TO_PIG.binding(PigSqlConversions.SqlType.of(types.get(i))));
  }

  private static RelNode convert(
      RelNode plan, RelDataType row, IntFunction<JavaMethodOperator> conversion) {
    RexBuilder builder = plan.getCluster().getRexBuilder();
    List<RexNode> columns = new ArrayList<>();
    for (RelDataTypeField field : row.getFieldList()) {
      RexNode column = builder.makeInputRef(plan, field.getIndex());
      RelDataType type = field.getType();
      if (column.getType().equals(type)) {
        columns.add(column);
      } else if (isWidening(column.getType(), type)) {
        columns.add(builder.makeAbstractCast(type, column, false));
      } else {
        columns.add(conversion.apply(field.getIndex()).call(builder, type, List.of(column)));
      }
    }
    return LogicalProject.create(plan, List.of(), columns, row, Set.of());
  }

  /** Whether the types differ only in length or nullability, so that no value changes. */
  private static boolean isWidening(RelDataType from, RelDataType to) {
    return from.getSqlTypeName() == to.getSqlTypeName()
        && (SqlTypeUtil.isIntType(to) || SqlTypeUtil.isCharacter(to));
  }
}
