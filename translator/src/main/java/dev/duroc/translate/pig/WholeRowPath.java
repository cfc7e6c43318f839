package dev.duroc.translate.pig;

import com.google.common.collect.Lists;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.RelNodes;
import dev.duroc.translate.pig.expression.Guard;
import dev.duroc.translate.pig.plan.PigWindow;
import dev.duroc.translate.pig.plan.PlanProperties;
import dev.duroc.translate.pig.plan.ScalarRelation;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Finds whether a query only keeps, drops, sorts, numbers and joins the rows of files whose columns
 * are not all known. Such a query never takes a row apart, so it needs no schema.
 */
final class WholeRowPath {
  /**
   * What is known of a node's rows.
   *
   * @param reachable the columns whose positions are known
   * @param joined whether a second file's columns follow the unknown ones of the first
   */
  private record Layout(ImmutableBitSet reachable, boolean joined) {
    boolean reaches(List<RelFieldCollation> keys) {
      return reachable.contains(ImmutableBitSet.of(RelCollations.ordinals(keys)));
    }

    /** This layout, with the columns that a node appends to those of its first input. */
    Layout withColumnsOf(RelNode node) {
      return new Layout(
          reachable.union(
              ImmutableBitSet.range(RelNodes.width(node.getInput(0)), RelNodes.width(node))),
          joined);
    }
  }

  private final QueryTranslator translator;
  private final Predicate<FileScan> hasUnknownColumns;
  private final Set<RelNode> nodes = new HashSet<>();

  private WholeRowPath(QueryTranslator translator, Predicate<FileScan> hasUnknownColumns) {
    this.translator = translator;
    this.hasUnknownColumns = hasUnknownColumns;
  }

  /** The nodes through which whole rows reach the result, or none if some node needs a schema. */
  static Set<RelNode> of(
      RelNode plan, QueryTranslator translator, Predicate<FileScan> hasUnknownColumns) {
    WholeRowPath path = new WholeRowPath(translator, hasUnknownColumns);
    return path.layout(plan).isPresent() ? path.nodes : Set.of();
  }

  static boolean isIdentity(Project project) {
    return Lists.transform(project.getProjects(), value -> PlanProperties.column(value).orElse(-1))
        .equals(Util.range(RelNodes.width(project.getInput())));
  }

  private Optional<Layout> layout(RelNode node) {
    nodes.add(node);
    if (translator.isShared(node)) {
      return Optional.empty();
    } else if (node instanceof FileScan scan) {
      return Optional.of(new Layout(ImmutableBitSet.range(RelNodes.width(scan) - 1), false))
          .filter(
              unused ->
                  hasUnknownColumns.test(scan)
                      && translator.usage(scan).used().get(RelNodes.width(scan) - 1));
    }
    return node.getInputs().isEmpty()
        ? Optional.empty()
        : layout(node.getInput(0)).flatMap(input -> above(input, node));
  }

  private Optional<Layout> above(Layout input, RelNode node) {
    if (node instanceof Filter filter) {
      return Optional.of(input)
          .filter(
              unused ->
                  input.reachable().contains(RelOptUtil.InputFinder.bits(filter.getCondition())));
    } else if (node instanceof Sort sort) {
      return Optional.of(input)
          .filter(unused -> sortsByPosition(sort.getCollation().getFieldCollations(), input, node));
    } else if (node instanceof PigWindow window) {
      return onlyNumbers(window)
              && !input.joined()
              && sortsByPosition(window.window().order(), input, node)
          ? Optional.of(input.withColumnsOf(window))
          : Optional.empty();
    } else if (node instanceof Project project) {
      return isIdentity(project) ? Optional.of(input) : rearranged(input, project);
    }
    return node instanceof Join join && !input.joined() ? joined(input, join) : Optional.empty();
  }

  private Optional<Layout> rearranged(Layout input, Project project) {
    ImmutableBitSet.Builder reachable = ImmutableBitSet.builder();
    for (int index : translator.usage(project).used()) {
      Optional<Integer> column = PlanProperties.column(project.getProjects().get(index));
      if (column.isEmpty() || input.joined()) {
        return Optional.empty();
      } else if (input.reachable().get(column.get())) {
        reachable.set(index);
      }
    }
    return Optional.of(new Layout(reachable.build(), false));
  }

  private Optional<Layout> joined(Layout left, Join join) {
    if (join.getRight() instanceof ScalarRelation) {
      return Optional.of(left.withColumnsOf(join));
    } else if (join.getJoinType() == JoinRelType.SEMI || join.getJoinType() == JoinRelType.ANTI) {
      return Optional.of(left);
    }
    // An outer join needs a schema, to know how many NULLs to add.
    return join.getJoinType() == JoinRelType.INNER
            && join.getInputs().stream().allMatch(WholeRowPath::isLinesOfFile)
        ? layout(join.getRight()).map(right -> new Layout(left.reachable(), true))
        : Optional.empty();
  }

  private static boolean isLinesOfFile(RelNode node) {
    return node instanceof FileScan
        || ((node instanceof Filter || (node instanceof Project project && isIdentity(project)))
            && isLinesOfFile(node.getInput(0)));
  }

  private static boolean onlyNumbers(PigWindow window) {
    return window.window().partition().isEmpty()
        && window.calls().size() == 1
        && window.calls().get(0).kind() == SqlKind.ROW_NUMBER;
  }

  /** Whether the keys have positions, and need no flag for NULL. */
  private boolean sortsByPosition(List<RelFieldCollation> keys, Layout input, RelNode node) {
    List<String> names = node.getInput(0).getRowType().getFieldNames();
    return input.reaches(keys)
        && keys.stream()
            .filter(SortKeyTranslator::misplacesNulls)
            .noneMatch(
                key ->
                    translator
                        .script()
                        .guards()
                        .needs(Guard.nulls(names.get(key.getFieldIndex()))));
  }
}
