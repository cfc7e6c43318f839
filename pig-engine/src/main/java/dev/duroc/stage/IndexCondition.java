package dev.duroc.stage;

import static java.util.Objects.requireNonNullElse;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.AND;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.EQUALS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GREATER_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_DISTINCT_FROM;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_TRUE;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.LESS_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.NOT;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.OR;

import com.google.common.collect.Lists;
import dev.duroc.algebra.RelNodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * A join's condition as an index sees it: branches in disjunctive normal form, each of which is a
 * range to search. Every pair of rows that satisfies the condition is in the range of some branch.
 * All expressions are over the fields of both sides.
 *
 * @param predicate the whole condition, with the equi-join keys first, as a hash join tests them
 * @param disjunctions the ORs that were expanded; the last one's choice varies fastest in {@code
 *     branches}
 * @param narrows whether the ranges exclude pairs that hashing does not
 */
record IndexCondition(
    RexNode predicate, List<Branch> branches, List<List<RexNode>> disjunctions, boolean narrows) {
  private static final int MAX_BRANCHES = 64;

  /** That {@code low}, over one side, is at most {@code high}, over the other. */
  record Bound(RexNode low, RexNode high, boolean strict) {}

  /**
   * The conjuncts of one branch that an index can use.
   *
   * @param keys the equalities between the sides
   * @param guards the predicates that read only one side
   * @param exact whether the pairs that satisfy all these satisfy the branch
   */
  record Branch(List<RexCall> keys, List<Bound> bounds, List<RexNode> guards, boolean exact) {
    private static final Branch ALL = new Branch(List.of(), List.of(), List.of(), true);
    private static final Branch UNKNOWN = new Branch(List.of(), List.of(), List.of(), false);

    private Branch and(Branch other) {
      return new Branch(
          RelNodes.concat(keys, other.keys),
          RelNodes.concat(bounds, other.bounds),
          RelNodes.concat(guards, other.guards),
          exact && other.exact);
    }

    /** Whether this orders two values strictly that another branch makes equal. */
    private boolean excludes(Branch other) {
      return bounds.stream()
          .filter(Bound::strict)
          .map(bound -> Set.of(bound.low(), bound.high()))
          .anyMatch(
              pair -> other.keys.stream().anyMatch(key -> pair.containsAll(key.getOperands())));
    }

    private boolean relatesSides() {
      return !keys.isEmpty() || !bounds.isEmpty();
    }
  }

  static IndexCondition of(Join join) {
    RexBuilder rex = join.getCluster().getRexBuilder();
    RexNode predicate = keysFirst(join);
    Branch common = Branch.ALL;
    List<RexNode> unused = new ArrayList<>();
    for (RexNode conjunct : RelOptUtil.conjunctions(predicate)) {
      // A mark join must also see the pairs for which a predicate is null.
      if (join.getJoinType() == JoinRelType.LEFT_MARK && conjunct.getType().isNullable()) {
        common = common.and(Branch.UNKNOWN);
        continue;
      }
      for (RexNode part : split(conjunct, SqlKind.AND, rex)) {
        Branch terms = termsOf(part, join);
        if (terms.equals(Branch.UNKNOWN) && RexUtil.isDeterministic(part)) {
          unused.add(part);
        } else {
          common = common.and(terms);
        }
      }
    }

    List<Branch> branches = List.of(common);
    List<List<RexNode>> disjunctions = new ArrayList<>();
    for (RexNode part : unused) {
      // `a <> b` is worth splitting only in a search for one match, which equal values prolong.
      List<RexNode> choices =
          part.isA(SqlKind.NOT_EQUALS) && !join.getJoinType().projectsRight()
              ? lessOrGreater((RexCall) part, rex)
              : split(part, SqlKind.OR, rex);
      List<Branch> terms = choices.stream().map(choice -> branchOf(choice, join)).toList();
      if (branches.size() * choices.size() <= MAX_BRANCHES
          && terms.stream().anyMatch(Branch::relatesSides)
          && terms.stream().allMatch(it -> it.relatesSides() || !it.guards().isEmpty())) {
        branches = branches.stream().flatMap(it -> terms.stream().map(it::and)).toList();
        disjunctions.add(choices);
      } else {
        branches = branches.stream().map(Branch.UNKNOWN::and).toList();
      }
    }
    return new IndexCondition(
        predicate, branches, disjunctions, !common.bounds().isEmpty() || !disjunctions.isEmpty());
  }

  /** Whether the index finds exactly the pairs that match, once each. */
  boolean isExact() {
    for (int i = 0; i < branches.size(); i++) {
      Branch branch = branches.get(i);
      if (!branch.exact()
          || !branches.subList(0, i).stream()
              .allMatch(it -> it.excludes(branch) || branch.excludes(it))) {
        return false;
      }
    }
    return true;
  }

  /** Returns the only input of a join that an expression reads, or -1 if it reads both or none. */
  static int sideOf(RexNode expression, Join join) {
    ImmutableBitSet fields = RelOptUtil.InputFinder.bits(expression);
    int leftWidth = RelNodes.width(join.getLeft());
    if (fields.isEmpty()) {
      return -1;
    }
    return fields.length() <= leftWidth ? 0 : fields.nextSetBit(0) >= leftWidth ? 1 : -1;
  }

  static boolean areOnOppositeSides(RexNode one, RexNode other, Join join) {
    int side = sideOf(one, join);
    return side >= 0 && sideOf(other, join) == 1 - side;
  }

  static boolean readsAtMostOneSide(RexNode expression, Join join) {
    return sideOf(expression, join) >= 0 || RelOptUtil.InputFinder.bits(expression).isEmpty();
  }

  private static RexNode keysFirst(Join join) {
    RexBuilder rex = join.getCluster().getRexBuilder();
    EquiJoinKeys keys = EquiJoinKeys.of(join);
    List<RexNode> conjuncts = new ArrayList<>();
    for (EquiJoinKeys.Key key : keys.keys()) {
      RexNode equality =
          rex.makeCall(
              key.nullsMatch() ? IS_NOT_DISTINCT_FROM : EQUALS,
              key.sides().get(0),
              RexUtil.shift(key.sides().get(1), RelNodes.width(join.getLeft())));
      conjuncts.add(equality.getType().isNullable() ? rex.makeCall(IS_TRUE, equality) : equality);
    }
    conjuncts.add(keys.residual());
    return RexUtil.composeConjunction(rex, conjuncts);
  }

  /**
   * Splits a predicate into conjuncts or disjuncts that are true exactly when it is, with negations
   * pushed into comparisons.
   */
  private static List<RexNode> split(RexNode predicate, SqlKind connective, RexBuilder rex) {
    if (!(predicate instanceof RexCall call)) {
      return List.of(predicate);
    } else if (call.isA(connective) || call.isA(SqlKind.IS_TRUE)) {
      return call.getOperands().stream()
          .flatMap(operand -> split(operand, connective, rex).stream())
          .toList();
    } else if (call.isA(SqlKind.SEARCH)) {
      return split(RexUtil.expandSearch(rex, null, call), connective, rex);
    } else if (call.isA(SqlKind.NOT) && call.getOperands().get(0) instanceof RexCall negated) {
      if (negated.isA(SqlKind.NOT)) {
        return split(negated.getOperands().get(0), connective, rex);
      } else if (negated.isA(SqlKind.AND) || negated.isA(SqlKind.OR)) {
        List<RexNode> parts = Lists.transform(negated.getOperands(), it -> rex.makeCall(NOT, it));
        return split(rex.makeCall(negated.isA(SqlKind.OR) ? AND : OR, parts), connective, rex);
      }
      return List.of(requireNonNullElse(RexUtil.negate(rex, negated), predicate));
    }
    return List.of(predicate);
  }

  private static List<RexNode> lessOrGreater(RexCall inequality, RexBuilder rex) {
    return List.of(
        rex.makeCall(LESS_THAN, inequality.getOperands()),
        rex.makeCall(GREATER_THAN, inequality.getOperands()));
  }

  private static Branch branchOf(RexNode predicate, Join join) {
    return split(predicate, SqlKind.AND, join.getCluster().getRexBuilder()).stream()
        .map(conjunct -> termsOf(conjunct, join))
        .reduce(Branch.ALL, Branch::and);
  }

  private static Branch termsOf(RexNode conjunct, Join join) {
    if (!RexUtil.isDeterministic(conjunct)) {
      return Branch.UNKNOWN;
    } else if (readsAtMostOneSide(conjunct, join)) {
      return new Branch(List.of(), List.of(), List.of(conjunct), true);
    }
    if (!(conjunct instanceof RexCall call) || call.operandCount() < 2) {
      return Branch.UNKNOWN;
    }
    RexNode left = call.getOperands().get(0);
    RexNode right = call.getOperands().get(1);
    List<Bound> bounds =
        switch (call.getKind()) {
          case LESS_THAN -> List.of(new Bound(left, right, true));
          case LESS_THAN_OR_EQUAL -> List.of(new Bound(left, right, false));
          case GREATER_THAN -> List.of(new Bound(right, left, true));
          case GREATER_THAN_OR_EQUAL -> List.of(new Bound(right, left, false));
          case EQUALS -> List.of(new Bound(left, right, false), new Bound(right, left, false));
          default -> List.of();
        };
    if (areOnOppositeSides(left, right, join)) {
      if (call.isA(SqlKind.EQUALS) || call.isA(SqlKind.IS_NOT_DISTINCT_FROM)) {
        return new Branch(List.of(call), List.of(), List.of(), true);
      } else if (!bounds.isEmpty()) {
        return new Branch(List.of(), bounds, List.of(), true);
      }
    }
    ImpliedBounds implied = new ImpliedBounds(join);
    return new Branch(
        List.of(),
        bounds.isEmpty()
            ? implied.ofOverlap(call)
            : bounds.stream().flatMap(bound -> implied.ofBand(bound).stream()).toList(),
        List.of(),
        false);
  }
}
