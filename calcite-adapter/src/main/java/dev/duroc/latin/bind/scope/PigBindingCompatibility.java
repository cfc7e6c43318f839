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

/** Reports constructs that Duroc's binder accepts but Pig would reject. */
public record PigBindingCompatibility(Environment environment) {
  /** The builtins that are overloaded, or whose result schema Pig infers from an argument. */
  private static final Set<String> NEED_TYPED_ARGUMENT =
      Set.of(
          "KEYSET", "VALUELIST", "VALUESET", "INVERSEMAP", "BagToString", "BagToTuple", "ROUND_TO");

  private void reportIf(boolean incompatible, Span span, String feature, String fix) {
    if (incompatible) {
      environment
          .binderContext()
          .reportPigIncompatibility(Diagnostic.notInPig(feature).at(span).fix(fix));
    }
  }

  public void checkCast(NamedExpression value, TypeKind to) {
    TypeKind from = value.kind();
    boolean typed = from != to && from != TypeKind.BYTEARRAY && to != TypeKind.BYTEARRAY;
    reportIf(
        typed && (from == TypeKind.DATETIME || to == TypeKind.DATETIME),
        value.span(),
        "a cast from " + from + " to " + to,
        to == TypeKind.DATETIME ? "use `ToDate`" : "use `ToString` or `ToMilliSeconds`");
  }

  public void checkCondition(NamedExpression value) {
    reportIf(
        value.kind() == TypeKind.BYTEARRAY
            && !(value.expression() instanceof BoundExpression.Constant),
        value.span(),
        "a bytearray as a condition",
        "cast it with `(boolean)`");
  }

  public void checkArguments(String function, List<NamedExpression> arguments) {
    if (NEED_TYPED_ARGUMENT.contains(function)
        || (function.equals("ToDate") && arguments.size() == 1)) {
      arguments.stream()
          .limit(1)
          .forEach(
              first ->
                  reportIf(
                      first.kind() == TypeKind.BYTEARRAY,
                      first.span(),
                      "a bytearray as the argument of " + function,
                      "cast it, or declare its type"));
    }
  }

  /** Checks that a value used by a nested operator does not read the outer row. */
  public void checkNestedValue(NamedExpression value, BoundRelation outer) {
    reportIf(
        value.expression().contains(outer.row()::equals),
        value.span(),
        "a nested operator that reads the outer row",
        "FLATTEN the bag beside this value, and work on those rows");
  }

  public void checkDimension(NamedExpression dimension) {
    reportIf(
        !(dimension.expression() instanceof BoundExpression.FieldAccess field
            && field.tuple() instanceof BoundExpression.Row),
        dimension.span(),
        "an expression as a dimension",
        "name it in a FOREACH first");
  }

  /**
   * Checks a USING strategy. Pig's merge joins and collected groups need sorted, seekable input
   * files.
   */
  public void checkStrategy(StringLiteral strategy, BoundOperator node) {
    String name = strategy.value().toLowerCase(Locale.ROOT);
    if (!name.startsWith("merge") && !name.equals("collected")) {
      return;
    }
    boolean plainMerge =
        name.equals("merge")
            && node instanceof BoundOperator.Join join
            && !join.type().isOuterJoin();
    boolean unsupported =
        node.sources().stream()
            .map(PigBindingCompatibility::upstream)
            .anyMatch(
                input ->
                    input instanceof BoundOperator.Load load
                        ? !plainMerge && load.format() instanceof FileFormat.PigStorage
                        : !(plainMerge && input instanceof BoundOperator.Order));
    reportIf(
        unsupported,
        strategy.span(),
        "'" + name + "' for these inputs",
        "leave out the USING clause");
  }

  private static BoundOperator upstream(BoundRelation relation) {
    BoundOperator node = relation.node();
    while (node instanceof BoundOperator.Filter || node instanceof BoundOperator.Generate) {
      node = node.sources().get(0).node();
    }
    return node;
  }
}
