package dev.duroc.stage.required;

import dev.duroc.algebra.CoGroup;
import dev.duroc.algebra.Flatten;
import dev.duroc.algebra.GroupKeySort;
import dev.duroc.algebra.PigStream;
import dev.duroc.algebra.RecursiveUnion;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.optimize.WindowNode;
import dev.duroc.runtime.Stage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * What the consumers of a node require of it.
 *
 * @param ordered whether the order of its rows can affect a result
 * @param rows how many of its first rows are read; any later rows may be omitted
 * @param predicates conditions that a filter above will apply; rows that fail them may be omitted
 * @param exhaustive whether all its rows are read before any result is returned
 */
public record RequiredProperties(
    RequiredFields fields,
    boolean ordered,
    long rows,
    List<RexNode> predicates,
    boolean exhaustive) {
  /**
   * Predicates are only hints. These limits keep the planning of a long chain of operators linear.
   */
  private static final int MAX_PREDICATES = 32;

  private static final int MAX_PREDICATE_SIZE = 10_000;
  private static final int MAX_PREDICATE_DEPTH = 16;
  public static final RequiredProperties EVERYTHING =
      new RequiredProperties(RequiredFields.WHOLE, true);

  private RequiredProperties(RequiredFields fields, boolean ordered) {
    this(fields, ordered, Stage.ALL_ROWS, List.of());
  }

  private RequiredProperties(
      RequiredFields fields, boolean ordered, long rows, List<RexNode> predicates) {
    this(fields, ordered, rows, predicates, false);
  }

  /** These properties, for a consumer that materialises its input. */
  public RequiredProperties exhaustively() {
    return new RequiredProperties(fields, ordered, rows, predicates, rows == Stage.ALL_ROWS);
  }

  /** These properties, below a filter on fields that are already required. */
  public RequiredProperties filteredBy(List<RexNode> conditions) {
    return new RequiredProperties(
        fields, ordered, Stage.ALL_ROWS, RelNodes.concat(conditions, predicates), exhaustive);
  }

  /** The fields of {@code node} that are used. */
  public List<Integer> fields(RelNode node) {
    return fields.fields(node.getRowType().getFieldCount());
  }

  public RequiredProperties union(RequiredProperties other) {
    return new RequiredProperties(
        fields.union(other.fields),
        ordered || other.ordered,
        Math.max(rows, other.rows),
        predicates.stream().filter(other.predicates::contains).toList());
  }

  /**
   * Returns what {@code node} requires of one of its inputs in order to provide these properties.
   */
  public RequiredProperties onInput(RelNode node, int input) {
    RequiredProperties below = fieldsAndRowsOf(node, input);
    boolean readsAll =
        node instanceof Sort sort
            ? !sort.getSortExps().isEmpty()
            : exhaustive
                || node instanceof Aggregate
                || node instanceof CoGroup
                || node instanceof WindowNode;
    return new RequiredProperties(
        below.fields, below.ordered, below.rows, below.predicates, readsAll);
  }

  private RequiredProperties fieldsAndRowsOf(RelNode node, int input) {
    if (node instanceof Project project) {
      RequiredFieldsCollector collector = new RequiredFieldsCollector();
      expressions(project)
          .forEach((field, expression) -> collector.add(expression, fields.of(field)));
      return new RequiredProperties(collector.fields(), ordered, rows, below(project));
    } else if (node instanceof Filter filter) {
      RexNode condition = filter.getCondition();
      return new RequiredProperties(
          fields.union(RequiredFieldsCollector.of(List.of(condition))),
          ordered,
          Stage.ALL_ROWS,
          RexUtil.isDeterministic(condition)
              ? Stream.concat(
                      RelOptUtil.conjunctions(
                          RexUtil.expandSearch(node.getCluster().getRexBuilder(), null, condition))
                          .stream(),
                      predicates.stream())
                  .limit(MAX_PREDICATES)
                  .toList()
              : List.of());
    } else if (node instanceof Flatten flatten) {
      return also(RequiredFields.ofFields(Map.of(flatten.field(), RequiredFields.SHAPE_ONLY)));
    } else if (node instanceof GroupKeySort order) {
      return new RequiredProperties(
          ordered ? fields.union(firstFields(order.keyCount())) : fields, false);
    } else if (node instanceof Sort sort) {
      // The sort is stable, so ties expose the order of its input.
      List<Integer> keys = sort.getCollation().getKeys();
      return new RequiredProperties(
          fields.union(RequiredFields.ofFields(keys)),
          true,
          keys.isEmpty() ? RowLimit.of(sort).rowsRead(rows) : Stage.ALL_ROWS,
          List.of());
    } else if (node instanceof Aggregate aggregate) {
      return new RequiredProperties(
          RequiredFields.ofFields(RelOptUtil.getAllFields(aggregate)), false);
    } else if (node instanceof CoGroup group) {
      RequiredFields tuple =
          RequiredFields.ofFields(
              Map.of(group.keyCount(), fields.of(group.keyCount() + input).withTopN(null)));
      return new RequiredProperties(firstFields(group.keyCount()).union(tuple), true);
    } else if (node instanceof WindowNode window) {
      RequiredFields read =
          RequiredFields.ofFields(
              window.fieldsRead().union(ImmutableBitSet.of(window.partitionKeys())));
      return new RequiredProperties(
          fields.slice(0, window.getInput().getRowType().getFieldCount()).union(read), true);
    } else if (node instanceof PigStream || node instanceof RecursiveUnion) {
      return EVERYTHING;
    } else if (node instanceof Join join) {
      return onSide(join, input);
    }
    return node.getInput(input).getRowType().equals(node.getRowType())
        ? this
        : new RequiredProperties(fields, ordered, rows, List.of());
  }

  /**
   * The predicates in terms of a projection's input. They are only hints, so copying is harmless.
   */
  private List<RexNode> below(Project project) {
    return predicates.stream()
        .map(
            predicate ->
                RexTrees.replace(
                    predicate,
                    part ->
                        part instanceof RexInputRef field
                            ? project.getProjects().get(field.getIndex())
                            : null))
        .filter(
            predicate -> {
              AtomicInteger size = new AtomicInteger();
              return !RexTrees.contains(
                      predicate, part -> size.incrementAndGet() > MAX_PREDICATE_SIZE)
                  && isShallow(predicate, MAX_PREDICATE_DEPTH)
                  && RexUtil.isDeterministic(predicate);
            })
        .toList();
  }

  private static boolean isShallow(RexNode expression, int depth) {
    return !(expression instanceof RexCall call)
        || (depth > 0
            && call.getOperands().stream().allMatch(operand -> isShallow(operand, depth - 1)));
  }

  /** The expressions of a projection that are used, by field. */
  public Map<Integer, RexNode> expressions(Project project) {
    Map<Integer, RexNode> used = new LinkedHashMap<>();
    RexBuilder builder = project.getCluster().getRexBuilder();
    for (int field : fields(project)) {
      used.put(
          field,
          RequiredFieldsCollector.prune(
              project.getProjects().get(field), fields.of(field), builder));
    }
    return used;
  }

  private RequiredProperties onSide(Join join, int side) {
    int leftWidth = join.getLeft().getRowType().getFieldCount();
    RequiredFields passedOn =
        fields.slice(
            0, join.getJoinType().projectsRight() ? join.getRowType().getFieldCount() : leftWidth);
    RequiredFields ofSide =
        passedOn
            .union(RequiredFieldsCollector.of(List.of(join.getCondition())))
            .slice(side * leftWidth, join.getInput(side).getRowType().getFieldCount());
    // Attaching a scalar, which is a left join with no condition, preserves the order of the rows.
    boolean attachesScalar =
        join.getJoinType() == JoinRelType.LEFT && join.getCondition().isAlwaysTrue();
    return new RequiredProperties(ofSide, ordered && attachesScalar && side == 0);
  }

  private RequiredProperties also(RequiredFields more) {
    return new RequiredProperties(fields.union(more), ordered);
  }

  private static RequiredFields firstFields(int count) {
    return RequiredFields.ofFields(ImmutableBitSet.range(count));
  }
}
