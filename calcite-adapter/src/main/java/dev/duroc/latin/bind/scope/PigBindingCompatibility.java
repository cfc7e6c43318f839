package dev.duroc.latin.bind.scope;

import dev.duroc.algebra.FileFormat;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
import dev.duroc.latin.syntax.StringLiteral;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Finds what binds in Duroc and would not in Pig. */
public record PigBindingCompatibility(Environment environment) {
  /** The builtins whose result's schema Pig works out from an argument, or that are overloaded. */
  private static final Set<String> NEED_TYPES =
      Set.of(
          "KEYSET", "VALUELIST", "VALUESET", "INVERSEMAP", "BagToString", "BagToTuple", "ROUND_TO");

  private void refuse(boolean refused, Span span, String feature, String fix) {
    if (refused) {
      environment.binderContext().notInPig(Diagnostic.notInPig(feature).at(span).fix(fix));
    }
  }

  public void cast(NamedExpression value, TypeKind to) {
    TypeKind from = value.kind();
    boolean typed = from != to && from != TypeKind.BYTEARRAY && to != TypeKind.BYTEARRAY;
    refuse(
        typed && (from == TypeKind.DATETIME || to == TypeKind.DATETIME),
        value.span(),
        "a cast from " + from + " to " + to,
        to == TypeKind.DATETIME ? "use `ToDate`" : "use `ToString` or `ToMilliSeconds`");
  }

  public void condition(NamedExpression value) {
    refuse(
        value.kind() == TypeKind.BYTEARRAY
            && !(value.expression() instanceof BoundExpression.Constant),
        value.span(),
        "a bytearray as a condition",
        "cast it with `(boolean)`");
  }

  public void arguments(String function, List<NamedExpression> arguments) {
    if (NEED_TYPES.contains(function) || (function.equals("ToDate") && arguments.size() == 1)) {
      arguments.stream()
          .limit(1)
          .forEach(
              first ->
                  refuse(
                      first.kind() == TypeKind.BYTEARRAY,
                      first.span(),
                      "a bytearray as the argument of " + function,
                      "cast it, or declare its type"));
    }
  }

  /** A value that a nested operator uses. */
  public void nested(NamedExpression value, BoundRelation outer) {
    refuse(
        value.expression().contains(outer.row()::equals),
        value.span(),
        "a nested operator that reads the outer row",
        "FLATTEN the bag beside this value, and work on those rows");
  }

  public void dimension(NamedExpression dimension) {
    refuse(
        !(dimension.expression() instanceof BoundExpression.Get field
            && field.tuple() instanceof BoundExpression.Row),
        dimension.span(),
        "an expression as a dimension",
        "name it in a FOREACH first");
  }

  /**
   * Pig's merge joins and collected groups work on files that are sorted, and that it can seek in.
   */
  public void strategy(StringLiteral strategy, BoundOperator node) {
    String name = strategy.value().toLowerCase(Locale.ROOT);
    if (!name.startsWith("merge") && !name.equals("collected")) {
      return;
    }
    boolean plainMerge =
        name.equals("merge")
            && node instanceof BoundOperator.Join join
            && !join.type().isOuterJoin();
    boolean unfit =
        node.sources().stream()
            .map(PigBindingCompatibility::upstream)
            .anyMatch(
                input ->
                    input instanceof BoundOperator.Load load
                        ? !plainMerge && load.format() instanceof FileFormat.PigStorage
                        : !(plainMerge && input instanceof BoundOperator.Order));
    refuse(unfit, strategy.span(), "'" + name + "' for these inputs", "leave out the USING clause");
  }

  private static BoundOperator upstream(BoundRelation relation) {
    BoundOperator node = relation.node();
    while (node instanceof BoundOperator.Filter || node instanceof BoundOperator.Generate) {
      node = node.sources().get(0).node();
    }
    return node;
  }
}
