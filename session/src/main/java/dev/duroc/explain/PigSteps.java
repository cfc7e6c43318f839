package dev.duroc.explain;

import com.google.common.collect.ImmutableMap;
import com.google.common.graph.Traverser;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.Schema;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundGenerate;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;

/** Lists the steps of a Pig script: the aliases that a relation derives from. */
public final class PigSteps {
  private PigSteps() {}

  /** The steps that lead to a relation, each after the steps that it reads. */
  public static List<SourceStep> of(BoundRelation last, Function<BoundRelation, RelNode> plans) {
    List<SourceStep> steps = new ArrayList<>();
    for (BoundRelation relation : Traverser.forGraph(PigSteps::inputs).depthFirstPostOrder(last)) {
      String alias = relation.alias();
      String text = relation.span().text();
      if (relation.node() instanceof BoundOperator.Generate foreach) {
        foreach
            .nested()
            .forEach(
                (inner, bag) -> {
                  String name = alias == null ? inner : alias + "::" + inner;
                  RelNode plan = plans.apply(nestedBagRelation(inner, bag, foreach.input()));
                  steps.add(new SourceStep(name, name, plan, "", List.of(), /* nested= */ true));
                });
      }
      if (isStep(relation) || relation == last) {
        String name = Objects.requireNonNullElse(alias, "(unnamed)");
        String start =
            alias == null
                ? ""
                : alias + (text.matches("(?is)(SPLIT|ASSERT)\\b.*") ? ", after " : " = ");
        List<RelNode> reads = stepsRead(relation).distinct().map(plans).toList();
        steps.add(
            new SourceStep(
                name,
                start + text,
                plans.apply(relation),
                BoundRelation.describe(name, relation.schema()),
                reads,
                /* nested= */ false));
      }
    }
    return steps;
  }

  private static boolean isStep(BoundRelation relation) {
    return relation.alias() != null || relation.node().sources().isEmpty();
  }

  private static Stream<BoundRelation> stepsRead(BoundRelation relation) {
    return inputs(relation).stream()
        .flatMap(input -> isStep(input) ? Stream.of(input) : stepsRead(input));
  }

  /**
   * A relation that shows a nested block's bag for each input row of the block, preceded by the
   * row's group key if it has one.
   */
  private static BoundRelation nestedBagRelation(
      String name, BoundExpression bag, BoundRelation input) {
    List<Field> fields = new ArrayList<>(List.of(new Field(name, bag.type())));
    List<BoundExpression> values = new ArrayList<>(List.of(bag));
    if (input.origin().node() instanceof BoundOperator.Group) {
      values.add(0, new BoundExpression.FieldAccess(input.row(), 0));
      fields.add(0, new Field("group", values.get(0).type()));
    }
    Schema schema = Schema.of(fields);
    BoundGenerate generate = BoundGenerate.of(BoundExpression.tuple(schema, values));
    return new BoundRelation(
        null, input.span(), new BoundOperator.Generate(input, generate, ImmutableMap.of()), schema);
  }

  private static List<BoundRelation> inputs(BoundRelation relation) {
    List<BoundExpression> expressions = List.of();
    if (relation.node() instanceof BoundOperator.Generate foreach) {
      expressions = List.of(foreach.generate().tuple());
    } else if (relation.node() instanceof BoundOperator.Filter filter) {
      expressions = List.of(filter.condition());
    }
    List<BoundRelation> inputs = new ArrayList<>(relation.node().sources());
    for (BoundExpression expression :
        Traverser.forTree(BoundExpression::operands).depthFirstPreOrder(expressions)) {
      if (expression instanceof BoundExpression.Scalar scalar) {
        inputs.add(scalar.relation());
      }
    }
    return inputs;
  }
}
