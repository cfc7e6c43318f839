package dev.duroc.translate.pig;

import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.NestedOperator;
import dev.duroc.latin.syntax.Operator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The nested statements of one FOREACH. Identical statements are written only once. */
final class NestedBlock {
  private final PigScriptBuilder script;
  private final PigNameAllocator names;
  private final Map<NestedOperator, Operator.Step> steps = new LinkedHashMap<>();

  /** Creates a block over a bag of these rows. */
  NestedBlock(PigRelation rows, PigScriptBuilder script) {
    this.script = script;
    this.names = FieldPrefixes.allocatorAvoiding(rows.fields());
  }

  /** Adds a nested statement and returns its alias. */
  String add(String preferredName, NestedOperator step) {
    return steps
        .computeIfAbsent(
            step,
            unused ->
                new Operator.Step(
                    Name.of(script.aliases().allocateNested(preferredName, names)), step))
        .alias()
        .text();
  }

  Expression bag(String preferredName, NestedOperator step) {
    return Expression.reference(add(preferredName, step));
  }

  List<Operator.Step> steps() {
    return List.copyOf(steps.values());
  }
}
