package dev.duroc.translate.pig.plan;

import com.google.common.collect.Lists;
import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.RelNodes;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/** The third pass: rewrites window functions and set operations in terms of Pig's operators. */
final class SetOpAndWindowLoweringPass extends RewritePass {
  private final PlanProperties properties;

  SetOpAndWindowLoweringPass(NodeComments comments, PlanProperties properties) {
    super(comments);
    this.properties = properties;
  }

  @Override
  RelNode rewrite(RelNode original) {
    if (original instanceof Union union
        && !union.all
        && union.getInputs().stream().anyMatch(Union.class::isInstance)) {
      // One DISTINCT serves a whole chain of unions.
      List<RelNode> sides =
          union.getInputs().stream()
              .flatMap(side -> side instanceof Union ? side.getInputs().stream() : Stream.of(side))
              .toList();
      return apply(comments.copy(union, LogicalUnion.create(sides, false)));
    }
    RelNode node = withInputs(original);
    if (node instanceof Project project && project.containsOver()) {
      return WindowPlanner.reduce(project, comments, properties);
    } else if (node instanceof Sort sort) {
      return withoutConstantKeys(sort);
    } else if (node instanceof Union union) {
      return union(union);
    } else if (node instanceof SetOp operation) {
      return intersectOrExcept(operation);
    } else if (node instanceof Aggregate aggregate
        && aggregate.getAggCallList().isEmpty()
        && aggregate.getGroupCount() > 0
        && properties.isUnique(aggregate.getInput(), aggregate.getGroupSet())
        && comments.of(node).alias() != null) {
      return RelNodes.project(
          aggregate.getInput(),
          Lists.transform(
              aggregate.getGroupSet().asList(), RelNodes.fields(aggregate.getInput())::get));
    }
    return node;
  }

  /** Drops sort keys such as the NULL of MySQL's {@code ORDER BY NULL}. */
  private RelNode withoutConstantKeys(Sort sort) {
    RelNode input = sort.getInput();
    List<RelFieldCollation> keys =
        sort.getCollation().getFieldCollations().stream()
            .filter(key -> !PlanProperties.isConstant(input, key.getFieldIndex()))
            .toList();
    if (keys.size() == sort.getCollation().getKeys().size()) {
      return sort;
    }
    return keys.isEmpty() && sort.offset == null && sort.fetch == null
        ? input
        : comments.copy(
            sort, LogicalSort.create(input, RelCollations.of(keys), sort.offset, sort.fetch));
  }

  private RelNode union(Union union) {
    if (union.all) {
      return union;
    }
    RelNode all = comments.copy(union, LogicalUnion.create(union.getInputs(), true));
    return comments.add(
        distinct(all),
        NodeComment.of("Pig's UNION is SQL's UNION ALL, so take the duplicates out."));
  }

  /** Rewrites INTERSECT or EXCEPT. */
  private RelNode intersectOrExcept(SetOp operation) {
    RelNode left = operation.getInput(0);
    RelNode right = operation.getInput(1);
    RelBuilder builder = PlanFactories.newBuilder(operation.getCluster());
    boolean intersect = operation.kind == SqlKind.INTERSECT;
    int width = RelNodes.width(left);
    if (!operation.all
        && IntStream.range(0, width)
            .allMatch(
                i ->
                    properties.neverNull(left, i)
                        || properties.neverNull(right, i)
                        || !properties.needsNullGuard(left, i))) {
      builder.push(left).push(right);
      List<RexNode> same =
          IntStream.range(0, width)
              .mapToObj(i -> builder.equals(builder.field(2, 0, i), builder.field(2, 1, i)))
              .toList();
      return distinct(
          comments.copy(
              operation,
              RelNodes.join(left, right, intersect ? JoinRelType.SEMI : JoinRelType.ANTI, same)));
    }
    RelNode both =
        LogicalUnion.create(
            List.of(withSideMarkers(left, 1, builder), withSideMarkers(right, 0, builder)), true);
    comments.add(
        both,
        comments
            .of(operation)
            .and(
                "Here two NULLs are equal. To GROUP on one relation they are too, but not to JOIN or COGROUP.")
            .named("both_sides"));
    List<RexNode> columns = builder.push(both).fields().subList(0, width);
    RelBuilder.AggCall inFirst = builder.sum(builder.field(width));
    RelBuilder.AggCall inSecond = builder.sum(builder.field(width + 1));
    RexNode zero = builder.literal(0);
    if (!operation.all) {
      builder.aggregate(
          builder.groupKey(columns), inFirst.as("in_first"), inSecond.as("in_second"));
      RexNode second =
          intersect
              ? builder.greaterThan(builder.field(width + 1), zero)
              : builder.equals(builder.field(width + 1), zero);
      RelNode kept =
          RelNodes.filter(
              builder.peek(), List.of(builder.greaterThan(builder.field(width), zero), second));
      return comments.add(
          kept,
          NodeComment.of(
                  intersect
                      ? "Keep the rows that both sides have."
                      : "Keep the rows that only the first side has.")
              .named(intersect ? "in_both" : "only_in_first"));
    }
    List<RexNode> counts =
        Stream.of(builder.aggregateCall(SqlStdOperatorTable.ROW_NUMBER), inFirst, inSecond)
            .map(call -> call.over().partitionBy(columns).rowsUnbounded().toRex())
            .toList();
    List<String> names =
        RelNodes.concat(
            both.getRowType().getFieldNames().subList(0, width),
            List.of("copy_number", "copies_in_first", "copies_in_second"));
    RelNode counted =
        LogicalProject.create(
            both,
            List.of(),
            RelNodes.concat(columns, counts),
            SqlValidatorUtil.uniquify(names, true),
            Set.of());
    builder.push(
        apply(
            comments.add(
                counted,
                NodeComment.of("Number the copies of each row, and count those on each side."))));
    RexNode copy = builder.field(width);
    List<RexNode> conditions =
        intersect
            ? List.of(
                builder.lessThanOrEqual(copy, builder.field(width + 1)),
                builder.lessThanOrEqual(copy, builder.field(width + 2)))
            : List.of(
                builder.lessThanOrEqual(
                    copy,
                    builder.call(
                        SqlStdOperatorTable.MINUS,
                        builder.field(width + 1),
                        builder.field(width + 2))));
    return comments.add(
        RelNodes.filter(builder.peek(), conditions),
        NodeComment.of(
                intersect
                    ? "Keep as many copies as both sides have."
                    : "Keep only the copies that the first side has in excess of the second.")
            .named("copies_due"));
  }

  private RelNode withSideMarkers(RelNode side, int first, RelBuilder builder) {
    List<RexNode> fields =
        RelNodes.concat(
            RelNodes.fields(side), List.of(builder.literal(first), builder.literal(1 - first)));
    List<String> names =
        RelNodes.concat(side.getRowType().getFieldNames(), List.of("from_first", "from_second"));
    RelNode marked =
        LogicalProject.create(
            side, List.of(), fields, SqlValidatorUtil.uniquify(names, true), Set.of());
    return first == 1
        ? comments.add(marked, NodeComment.of("Note which side each row comes from."))
        : marked;
  }

  private static RelNode distinct(RelNode rows) {
    return LogicalAggregate.create(
        rows, List.of(), ImmutableBitSet.range(RelNodes.width(rows)), null, List.of());
  }
}
