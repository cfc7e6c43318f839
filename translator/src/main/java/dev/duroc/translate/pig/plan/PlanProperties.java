package dev.duroc.translate.pig.plan;

import com.google.common.collect.Lists;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.RelNodes;
import dev.duroc.catalog.Table;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.translate.pig.expression.Guard;
import dev.duroc.translate.pig.expression.Guards;
import dev.duroc.translate.pig.expression.NullAnalysis;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Derives properties of a plan's columns, such as nullability and uniqueness, from the schema and
 * the query, never from the current data.
 */
public final class PlanProperties {
  /** A column of one of a node's inputs. */
  private record Origin(RelNode node, int column) {}

  private final Map<FileScan, Table> tables;

  private final Guards guards;

  PlanProperties(Map<FileScan, Table> tables, Guards guards) {
    this.tables = tables;
    this.guards = guards;
  }

  Guards guards() {
    return guards;
  }

  /** Whether an expression over a node's rows may be NULL, and the script is to allow for that. */
  boolean needsNullGuard(RelNode node, RexNode value) {
    ImmutableBitSet read = RelOptUtil.InputFinder.bits(value);
    return !neverNull(node, value)
        && (read.isEmpty() || guards.needs(Guard.nulls(sourceName(node, read.nth(0)))));
  }

  boolean needsNullGuard(RelNode node, int column) {
    return needsNullGuard(node, RelNodes.fields(node).get(column));
  }

  private static String sourceName(RelNode node, int column) {
    String name = node.getRowType().getFieldNames().get(column);
    return origin(node, column)
        .map(origin -> sourceName(origin.node(), origin.column()))
        .orElse(name.contains("$") ? "a computed column" : name);
  }

  /** Whether an expression over a node's rows is never NULL. */
  boolean neverNull(RelNode node, RexNode value) {
    return !value.getType().isNullable()
        || (SqlCasts.withoutWidening(value) instanceof RexInputRef field
            && neverNull(node, field.getIndex()));
  }

  boolean neverNull(RelNode node, int column) {
    ImmutableBitSet only = ImmutableBitSet.of(column);
    return !node.getRowType().getFieldList().get(column).getType().isNullable()
        || (node instanceof Filter filter && NullAnalysis.rejectsNull(filter.getCondition(), only))
        || (node instanceof Join join
            && join.getJoinType() == JoinRelType.INNER
            && NullAnalysis.rejectsNull(join.getCondition(), only))
        || origin(node, column)
            .filter(origin -> neverNull(origin.node(), origin.column()))
            .isPresent();
  }

  /**
   * The type of the table column from which a column takes all its values, if there is such a
   * column.
   */
  public Optional<RelDataType> sourceColumnType(RelNode node, int column) {
    return node instanceof FileScan
        ? Optional.of(node.getRowType().getFieldList().get(column).getType())
        : origin(node, column).flatMap(origin -> sourceColumnType(origin.node(), origin.column()));
  }

  /** Whether a column has only values of a table's column in which the query expects no NULLs. */
  boolean isFromDenseColumn(RelNode node, int column) {
    return sourceColumnType(node, column).isPresent()
        && !guards.hasOwnNulls(sourceName(node, column));
  }

  /** Whether these columns form a unique key. */
  boolean isUnique(RelNode node, ImmutableBitSet columns) {
    if (node instanceof FileScan scan) {
      List<String> key =
          Optional.ofNullable(tables.get(scan))
              .map(table -> table.keys().primary())
              .orElse(List.of());
      List<String> names =
          Lists.transform(columns.asList(), scan.getRowType().getFieldNames()::get);
      return !key.isEmpty()
          && key.stream().allMatch(part -> names.stream().anyMatch(part::equalsIgnoreCase));
    } else if (node instanceof Aggregate aggregate) {
      return Aggregate.isSimple(aggregate)
          && columns.contains(ImmutableBitSet.range(aggregate.getGroupCount()));
    } else if (node instanceof Join join && join.getJoinType().projectsRight()) {
      return join.getJoinType() != JoinRelType.FULL
          && join.getJoinType() != JoinRelType.RIGHT
          && isUnique(
              join.getLeft(),
              columns.intersect(ImmutableBitSet.range(RelNodes.width(join.getLeft()))))
          && isUnique(
              join.getRight(),
              columnsAmong(
                  Lists.transform(
                      EquiJoinCondition.of(join).keys(), EquiJoinCondition.Key::right)));
    } else if (node instanceof Project
        || node instanceof Filter
        || node instanceof Sort
        || node instanceof Join
        || node instanceof PigWindow) {
      return isUnique(
          node.getInput(0),
          ImmutableBitSet.of(
              columns.asList().stream()
                  .flatMap(column -> origin(node, column).stream())
                  .map(Origin::column)
                  .toList()));
    }
    return false;
  }

  /** Whether a column is a literal, or passes one on. */
  public static boolean isConstant(RelNode node, int column) {
    return (node instanceof Project project
            && RexUtil.isLiteral(project.getProjects().get(column), /* allowCast= */ true))
        || origin(node, column)
            .filter(origin -> isConstant(origin.node(), origin.column()))
            .isPresent();
  }

  /** The columns of those expressions that are plain column references. */
  public static ImmutableBitSet columnsAmong(List<RexNode> expressions) {
    return ImmutableBitSet.of(
        expressions.stream().flatMap(value -> column(value).stream()).toList());
  }

  /**
   * The column that an expression refers to, ignoring casts that change no value. Empty for any
   * other expression.
   */
  public static Optional<Integer> column(RexNode value) {
    if (value instanceof RexCall cast && cast.isA(SqlKind.CAST)) {
      RexNode operand = cast.getOperands().get(0);
      boolean same =
          SqlTypeUtil.equalSansNullability(cast.getType(), operand.getType())
              || !SqlCasts.withoutWidening(cast).equals(cast);
      return same ? column(operand) : Optional.empty();
    }
    return value instanceof RexInputRef field ? Optional.of(field.getIndex()) : Optional.empty();
  }

  /**
   * The input column that a column comes from, if the node passes its values through and adds no
   * NULLs.
   */
  private static Optional<Origin> origin(RelNode node, int column) {
    if (node instanceof Project project) {
      return column(project.getProjects().get(column))
          .map(index -> new Origin(project.getInput(), index));
    } else if (node instanceof Aggregate aggregate) {
      return Aggregate.isSimple(aggregate) && column < aggregate.getGroupCount()
          ? Optional.of(new Origin(aggregate.getInput(), aggregate.getGroupSet().nth(column)))
          : Optional.empty();
    } else if (node instanceof Join join) {
      int width = RelNodes.width(join.getLeft());
      JoinRelType type = join.getJoinType();
      boolean padded =
          column < width
              ? type.generatesNullsOnLeft()
              : type.generatesNullsOnRight() || !type.projectsRight();
      return padded
          ? Optional.empty()
          : Optional.of(
              column < width
                  ? new Origin(join.getLeft(), column)
                  : new Origin(join.getRight(), column - width));
    }
    boolean passesThrough =
        (node instanceof Filter || node instanceof Sort || node instanceof PigWindow)
            && column < RelNodes.width(node.getInput(0));
    return passesThrough ? Optional.of(new Origin(node.getInput(0), column)) : Optional.empty();
  }
}
