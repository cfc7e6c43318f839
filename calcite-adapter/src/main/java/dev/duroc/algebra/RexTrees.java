package dev.duroc.algebra;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.jspecify.annotations.Nullable;

/** Searches and rewrites expressions. */
public final class RexTrees {
  private RexTrees() {}

  /** An expression with each outermost part replaced for which {@code change} is not null. */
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

  /** The outermost parts of some expressions that pass a test, each once. */
  public static List<RexNode> find(List<RexNode> expressions, Predicate<RexNode> test) {
    Set<RexNode> found = new LinkedHashSet<>();
    collecting(test, found).apply(expressions);
    return List.copyOf(found);
  }

  /** The same, among the expressions of one node. */
  public static List<RexNode> find(RelNode node, Predicate<RexNode> test) {
    Set<RexNode> found = new LinkedHashSet<>();
    node.accept(collecting(test, found));
    return List.copyOf(found);
  }

  public static boolean contains(RexNode expression, Predicate<RexNode> test) {
    return !find(List.of(expression), test).isEmpty();
  }

  private static RexShuttle collecting(Predicate<RexNode> test, Set<RexNode> found) {
    return replacing(
        part -> {
          if (!test.test(part)) {
            return null;
          }
          found.add(part);
          return part;
        });
  }
}
