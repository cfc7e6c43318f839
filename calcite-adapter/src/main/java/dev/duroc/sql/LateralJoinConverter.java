package dev.duroc.sql;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.validate.ListScope;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Converts the references from one join's right side to its left. Calcite counts their tables from
 * the start of FROM, and so reads the wrong column unless the join starts there too.
 */
final class LateralJoinConverter {
  /**
   * Stands for a field of the left row until the right side is complete, since Calcite's converter
   * fails on a correlation variable that is not its own.
   */
  private static final class Placeholder extends SqlFunction {
    private final CorrelationId row;
    private final int field;

    Placeholder(CorrelationId row, int field) {
      super(
          row + "." + field, SqlKind.OTHER_FUNCTION, null, null, null, SqlFunctionCategory.SYSTEM);
      this.row = row;
      this.field = field;
    }
  }

  private final SqlJoin join;
  private final List<SqlValidatorNamespace> tables;
  private @Nullable RelNode left;
  private @Nullable CorrelationId row;
  private int referenceCount;

  LateralJoinConverter(SqlJoin join, SqlValidator validator) {
    this.join = join;
    this.tables = ((ListScope) validator.getJoinScope(join)).getChildren();
  }

  SqlJoin join() {
    return join;
  }

  int referenceCount() {
    return referenceCount;
  }

  /** Starts the right side. */
  void open(RelNode convertedLeft) {
    left = convertedLeft;
  }

  /** Converts a column, or returns null unless the right side is reading it from the left. */
  @Nullable RexNode convert(SqlQualified column) {
    int table = left == null ? -1 : tables.indexOf(column.namespace);
    if (left == null || table < 0) {
      return null;
    }
    RelDataType columns = tables.get(table).getRowType();
    int field =
        tables.stream().limit(table).mapToInt(each -> each.getRowType().getFieldCount()).sum()
            + columns.getFieldNames().indexOf(column.suffix().get(0));
    if (field >= RelNodes.width(left)) {
      return null;
    }
    referenceCount++;
    if (row == null) {
      row = left.getCluster().createCorrel();
    }
    RexBuilder rex = left.getCluster().getRexBuilder();
    RelDataType type = left.getRowType().getFieldList().get(field).getType();
    RexNode value = rex.makeCall(type, new Placeholder(row, field), List.of());
    for (String name : Util.skip(column.suffix())) {
      value = rex.makeFieldAccess(value, name, true);
    }
    return value;
  }

  /** Ends the right side, and returns it without placeholders. Reports each node that it copies. */
  RelNode close(RelNode right, BiConsumer<RelNode, RelNode> copied) {
    RelNode outer = requireNonNull(left);
    left = null;
    if (row == null) {
      return right;
    }
    List<RexNode> fields = fieldsOf(outer, row);
    RexShuttle references =
        RexTrees.replacing(
            part ->
                part instanceof RexCall call
                        && call.getOperator() instanceof Placeholder placeholder
                        && placeholder.row.equals(row)
                    ? fields.get(placeholder.field)
                    : null);
    return right.accept(
        new RelHomogeneousShuttle() {
          @Override
          public RelNode visit(RelNode node) {
            RelNode copy = super.visit(node).accept(references);
            copied.accept(node, copy);
            return copy;
          }
        });
  }

  /** Joins the sides, or returns null if the right one does not read the left. */
  @Nullable RelNode correlate(RelNode outer, RelNode right, RexNode condition, JoinRelType type) {
    if (row == null) {
      return null;
    } else if (type.generatesNullsOnLeft()) {
      throw Diagnostic.error(
              ErrorCode.INVALID_STATEMENT,
              "the right side of a " + type + " JOIN cannot read the columns of its left")
          .fix("write JOIN or LEFT JOIN")
          .toException();
    }
    List<RexNode> here =
        RelNodes.substitute(
            List.of(condition),
            RelNodes.concat(fieldsOf(outer, row), RelNodes.fields(right)),
            outer.getCluster().getRexBuilder());
    RelNode inner = condition.isAlwaysTrue() ? right : LogicalFilter.create(right, here.get(0));
    return LogicalCorrelate.create(
        outer, inner, List.of(), row, RelOptUtil.correlationColumns(row, inner), type);
  }

  private static List<RexNode> fieldsOf(RelNode outer, CorrelationId row) {
    RexBuilder rex = outer.getCluster().getRexBuilder();
    RexNode variable = rex.makeCorrel(outer.getRowType(), row);
    List<RexNode> fields = new ArrayList<>();
    for (int i = 0; i < RelNodes.width(outer); i++) {
      fields.add(rex.makeFieldAccess(variable, i));
    }
    return fields;
  }
}
