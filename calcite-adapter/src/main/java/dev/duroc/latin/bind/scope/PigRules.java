package dev.duroc.latin.bind.scope;

import dev.duroc.algebra.FileFormat;
import dev.duroc.builtin.type.Kind;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.plan.Node;
import dev.duroc.latin.plan.Relation;
import dev.duroc.latin.plan.Term;
import dev.duroc.latin.syntax.Text;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Finds what binds in Duroc and would not in Pig. */
public record PigRules(Environment environment) {
  /** The builtins whose result's schema Pig works out from an argument, or that are overloaded. */
  private static final Set<String> NEED_TYPES =
      Set.of(
          "KEYSET", "VALUELIST", "VALUESET", "INVERSEMAP", "BagToString", "BagToTuple", "ROUND_TO");

  private void refuse(boolean refused, Span span, String feature, String fix) {
    if (refused) {
      environment.surroundings().notInPig(Diagnostic.notInPig(feature).at(span).fix(fix));
    }
  }

  public void cast(Value value, Kind to) {
    Kind from = value.kind();
    boolean typed = from != to && from != Kind.BYTEARRAY && to != Kind.BYTEARRAY;
    refuse(
        typed && (from == Kind.DATETIME || to == Kind.DATETIME),
        value.span(),
        "a cast from " + from + " to " + to,
        to == Kind.DATETIME ? "use `ToDate`" : "use `ToString` or `ToMilliSeconds`");
  }

  public void condition(Value value) {
    refuse(
        value.kind() == Kind.BYTEARRAY && !(value.term() instanceof Term.Constant),
        value.span(),
        "a bytearray as a condition",
        "cast it with `(boolean)`");
  }

  public void arguments(String function, List<Value> arguments) {
    if (NEED_TYPES.contains(function) || (function.equals("ToDate") && arguments.size() == 1)) {
      arguments.stream()
          .limit(1)
          .forEach(
              first ->
                  refuse(
                      first.kind() == Kind.BYTEARRAY,
                      first.span(),
                      "a bytearray as the argument of " + function,
                      "cast it, or declare its type"));
    }
  }

  /** A value that a nested operator uses. */
  public void nested(Value value, Relation outer) {
    refuse(
        value.term().contains(outer.row()::equals),
        value.span(),
        "a nested operator that reads the outer row",
        "FLATTEN the bag beside this value, and work on those rows");
  }

  public void dimension(Value dimension) {
    refuse(
        !(dimension.term() instanceof Term.Get field && field.tuple() instanceof Term.Row),
        dimension.span(),
        "an expression as a dimension",
        "name it in a FOREACH first");
  }

  /**
   * Pig's merge joins and collected groups work on files that are sorted, and that it can seek in.
   */
  public void strategy(Text strategy, Node node) {
    String name = strategy.value().toLowerCase(Locale.ROOT);
    if (!name.startsWith("merge") && !name.equals("collected")) {
      return;
    }
    boolean plainMerge =
        name.equals("merge") && node instanceof Node.Join join && !join.type().isOuterJoin();
    boolean unfit =
        node.sources().stream()
            .map(PigRules::upstream)
            .anyMatch(
                input ->
                    input instanceof Node.Load load
                        ? !plainMerge && load.format() instanceof FileFormat.PigStorage
                        : !(plainMerge && input instanceof Node.Order));
    refuse(unfit, strategy.span(), "'" + name + "' for these inputs", "leave out the USING clause");
  }

  private static Node upstream(Relation relation) {
    Node node = relation.node();
    while (node instanceof Node.Filter || node instanceof Node.Generate) {
      node = node.sources().get(0).node();
    }
    return node;
  }
}
