package dev.duroc.algebra;

import com.google.common.collect.ImmutableList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.SqlAggFunction;
import org.jspecify.annotations.Nullable;

/** Searches and rewrites expressions. */
public final class RexTrees {
  private RexTrees() {}

  /** Replaces each outermost subexpression for which {@code change} returns a non-null result. */
  public static RexNode replace(RexNode expression, Function<RexNode, @Nullable RexNode> change) {
    return expression.accept(replacing(change));
  }

  public static RexShuttle replacing(Function<RexNode, @Nullable RexNode> change) {
    return new RexShuttle() {
      @Override
      public RexNode visitInputRef(RexInputRef field) {
        return Objects.requireNonNullElse(change.apply(field), field);
      }

      @Override
      public RexNode visitCall(RexCall call) {
        return Objects.requireNonNullElseGet(change.apply(call), () -> super.visitCall(call));
      }

      @Override
      public RexNode visitOver(RexOver over) {
        return Objects.requireNonNullElseGet(change.apply(over), () -> super.visitOver(over));
      }

      @Override
      public RexNode visitFieldAccess(RexFieldAccess access) {
        return Objects.requireNonNullElseGet(
            change.apply(access), () -> super.visitFieldAccess(access));
      }
    };
  }

  /** Returns the distinct outermost subexpressions that satisfy a predicate. */
  public static List<RexNode> find(List<RexNode> expressions, Predicate<RexNode> predicate) {
    Set<RexNode> found = new LinkedHashSet<>();
    collecting(predicate, found).apply(expressions);
    return List.copyOf(found);
  }

  /**
   * Returns the distinct outermost subexpressions of one node's expressions that satisfy a
   * predicate.
   */
  public static List<RexNode> find(RelNode node, Predicate<RexNode> predicate) {
    Set<RexNode> found = new LinkedHashSet<>();
    node.accept(collecting(predicate, found));
    return List.copyOf(found);
  }

  public static boolean contains(RexNode expression, Predicate<RexNode> predicate) {
    return !find(List.of(expression), predicate).isEmpty();
  }

  private static RexShuttle collecting(Predicate<RexNode> predicate, Set<RexNode> found) {
    return replacing(
        part -> {
          if (!predicate.test(part)) {
            return null;
          }
          found.add(part);
          return part;
        });
  }

  /** Copies a window function with another function, operands and keys, and the same frame. */
  public static RexNode withWindow(
      RexOver over,
      SqlAggFunction function,
      List<RexNode> operands,
      List<RexNode> partition,
      ImmutableList<RexFieldCollation> order,
      RexBuilder rex) {
    RexWindow window = over.getWindow();
    return rex.makeOver(
        over.getType(),
        function,
        operands,
        partition,
        order,
        window.getLowerBound(),
        window.getUpperBound(),
        window.getExclude(),
        window.isRows(),
        /* allowPartial= */ true,
        /* nullWhenCountZero= */ false,
        over.isDistinct(),
        over.ignoreNulls());
  }
}
