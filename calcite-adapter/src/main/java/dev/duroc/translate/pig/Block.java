package dev.duroc.translate.pig;

import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Nested;
import dev.duroc.latin.syntax.Operator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The steps inside one FOREACH. A step that is asked for twice is written once. */
final class Block {
  private final Script script;
  private final Names names;
  private final Map<Nested, Operator.Step> steps = new LinkedHashMap<>();

  /** A block over a bag of these rows. */
  Block(Relation rows, Script script) {
    this.script = script;
    this.names = Fields.namesBeside(rows.fields());
  }

  /** Adds a step, and gives its alias. */
  String add(String wish, Nested step) {
    return steps
        .computeIfAbsent(
            step, unused -> new Operator.Step(Name.of(script.nestedAlias(wish, names)), step))
        .alias()
        .text();
  }

  Expression bag(String wish, Nested step) {
    return Expression.reference(add(wish, step));
  }

  List<Operator.Step> steps() {
    return List.copyOf(steps.values());
  }
}
