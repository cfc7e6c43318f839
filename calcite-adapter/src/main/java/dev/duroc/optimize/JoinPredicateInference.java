package dev.duroc.optimize;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.sql.function.cast.SqlCasts;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/**
 * Copies a comparison of a join's key with constants to the key of the other side.
 *
 * <pre>{@code
 * Join(a = b)            Join(a = b)
 *   Filter(a = 5)   =>     Filter(a = 5)
 *     x                      x
 *   y                      Filter(b = 5)
 *                            y
 * }</pre>
 *
 * It is one pass and not a rule, which would add its filter again once another had pushed it down.
 */
final class JoinPredicateInference {
  /** A plan, and the predicates of one field each that all its rows satisfy. */
  private record Restricted(RelNode plan, Set<RexNode> predicates) {}

  private JoinPredicateInference() {}

  static RelNode apply(RelNode plan) {
    return visit(plan).plan();
  }

  private static Restricted visit(RelNode node) {
    List<Restricted> inputs = node.getInputs().stream().map(JoinPredicateInference::visit).toList();
    if (node instanceof Join join) {
      return join(join, inputs.get(0), inputs.get(1));
    }
    Set<RexNode> predicates = new LinkedHashSet<>();
    if (node instanceof Filter filter) {
      predicates.addAll(inputs.get(0).predicates());
      RelOptUtil.conjunctions(filter.getCondition()).stream()
          .filter(JoinPredicateInference::comparesOneField)
          .forEach(predicates::add);
    } else if (node instanceof Project project) {
      Ord.forEach(
          project.getProjects(),
          (value, field) ->
              predicates.addAll(
                  moved(inputs.get(0), value, RexInputRef.of(field, node.getRowType()))));
    } else if (node instanceof Aggregate aggregate && Aggregate.isSimple(aggregate)) {
      Ord.forEach(
          aggregate.getGroupSet().asList(),
          (key, field) ->
              predicates.addAll(
                  moved(
                      inputs.get(0),
                      RelNodes.fields(aggregate.getInput()).get(key),
                      RexInputRef.of(field, node.getRowType()))));
    }
    return new Restricted(withInputs(node, Lists.transform(inputs, Restricted::plan)), predicates);
  }

  private static Restricted join(Join join, Restricted left, Restricted right) {
    JoinRelType type = join.getJoinType();
    boolean dropsLeft =
        type == JoinRelType.INNER || type == JoinRelType.RIGHT || type == JoinRelType.SEMI;
    boolean dropsRight =
        type != JoinRelType.RIGHT && type != JoinRelType.FULL && type != JoinRelType.LEFT_MARK;
    Set<RexNode> forLeft = new LinkedHashSet<>();
    Set<RexNode> forRight = new LinkedHashSet<>();
    int width = RelNodes.width(left.plan());
    for (RexNode conjunct : RelOptUtil.conjunctions(join.getCondition())) {
      List<Integer> fields = RelOptUtil.InputFinder.bits(conjunct).asList();
      if (conjunct.isA(SqlKind.EQUALS)
          && ((RexCall) conjunct).getOperands().stream().allMatch(RexInputRef.class::isInstance)
          && fields.size() == 2
          && fields.get(0) < width
          && fields.get(1) >= width) {
        RexNode leftKey = RexInputRef.of(fields.get(0), left.plan().getRowType());
        RexNode rightKey = RexInputRef.of(fields.get(1) - width, right.plan().getRowType());
        forLeft.addAll(dropsLeft ? moved(right, rightKey, leftKey) : List.of());
        forRight.addAll(dropsRight ? moved(left, leftKey, rightKey) : List.of());
      }
    }
    Set<RexNode> predicates = new LinkedHashSet<>();
    if (!type.generatesNullsOnLeft()) {
      predicates.addAll(Sets.union(left.predicates(), forLeft));
    }
    if (type == JoinRelType.INNER) {
      Sets.union(right.predicates(), forRight)
          .forEach(predicate -> predicates.add(RexUtil.shift(predicate, width)));
    }
    return new Restricted(
        withInputs(join, List.of(filtered(left, forLeft), filtered(right, forRight))), predicates);
  }

  /** The predicates of one field, as predicates of another that has the same values. */
  private static List<RexNode> moved(Restricted input, RexNode from, RexNode to) {
    if (!(from instanceof RexInputRef field)
        || from.getType().getSqlTypeName() != to.getType().getSqlTypeName()
        || !FilterTransposeRule.hasOneFormPerKey(from.getType())) {
      return List.of();
    }
    return input.predicates().stream()
        .filter(predicate -> RelOptUtil.InputFinder.bits(predicate).get(field.getIndex()))
        .map(
            predicate ->
                RexTrees.replace(predicate, part -> part instanceof RexInputRef ? to : null))
        .toList();
  }

  /** Whether a predicate only compares one field with constants, and so cannot fail. */
  private static boolean comparesOneField(RexNode predicate) {
    return RelOptUtil.InputFinder.bits(predicate).cardinality() == 1 && onlyCompares(predicate);
  }

  private static boolean onlyCompares(RexNode predicate) {
    if (predicate.isA(EnumSet.of(SqlKind.AND, SqlKind.OR))) {
      return ((RexCall) predicate)
          .getOperands().stream().allMatch(JoinPredicateInference::onlyCompares);
    }
    return (predicate.isA(SqlKind.BINARY_COMPARISON) || predicate.isA(SqlKind.SEARCH))
        && ((RexCall) predicate)
            .getOperands().stream()
                .allMatch(
                    operand ->
                        SqlCasts.withoutWidening(operand) instanceof RexInputRef
                            || operand instanceof RexLiteral
                            || SqlCasts.constant(operand) != null);
  }

  private static RelNode filtered(Restricted input, Set<RexNode> predicates) {
    List<RexNode> added = List.copyOf(Sets.difference(predicates, input.predicates()));
    return added.isEmpty() ? input.plan() : RelNodes.filter(input.plan(), added);
  }

  private static RelNode withInputs(RelNode node, List<RelNode> inputs) {
    return inputs.equals(node.getInputs())
        ? node
        : node.copy(node.getTraitSet(), List.copyOf(inputs));
  }
}
