package dev.duroc.translate.pig;

import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.NestedOperator;
import dev.duroc.latin.syntax.Operator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The steps inside one FOREACH. A step that is asked for twice is written once. */
final class NestedBlock {
  private final PigScriptBuilder script;
  private final PigNameAllocator names;
  private final Map<NestedOperator, Operator.Step> steps = new LinkedHashMap<>();

  /** A block over a bag of these rows. */
  NestedBlock(PigRelation rows, PigScriptBuilder script) {
    this.script = script;
    this.names = FieldPrefixes.namesBeside(rows.fields());
  }

  /** Adds a step, and gives its alias. */
  String add(String wish, NestedOperator step) {
    return steps
        .computeIfAbsent(
            step, unused -> new Operator.Step(Name.of(script.nestedAlias(wish, names)), step))
        .alias()
        .text();
  }

  Expression bag(String wish, NestedOperator step) {
    return Expression.reference(add(wish, step));
  }

  List<Operator.Step> steps() {
    return List.copyOf(steps.values());
  }
}
