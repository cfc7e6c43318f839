package dev.duroc.explain;

import com.google.common.collect.ImmutableMap;
import com.google.common.graph.Traverser;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.Schema;
import dev.duroc.latin.plan.Generator;
import dev.duroc.latin.plan.Node;
import dev.duroc.latin.plan.Relation;
import dev.duroc.latin.plan.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;

/** The aliases that a relation is made from. */
public final class PigSteps {
  private PigSteps() {}

  /** The steps that lead to a relation, each after those that it reads. */
  public static List<Step> of(Relation last, Function<Relation, RelNode> plans) {
    List<Step> steps = new ArrayList<>();
    for (Relation relation : Traverser.forGraph(PigSteps::inputs).depthFirstPostOrder(last)) {
      String alias = relation.alias();
      String text = relation.span().text();
      if (relation.node() instanceof Node.Generate foreach) {
        foreach
            .nested()
            .forEach(
                (inner, bag) -> {
                  String name = alias == null ? inner : alias + "::" + inner;
                  RelNode plan = plans.apply(showing(inner, bag, foreach.input()));
                  steps.add(new Step(name, name, plan, "", List.of(), /* nested= */ true));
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
            new Step(
                name,
                start + text,
                plans.apply(relation),
                Relation.describe(name, relation.schema()),
                reads,
                /* nested= */ false));
      }
    }
    return steps;
  }

  private static boolean isStep(Relation relation) {
    return relation.alias() != null || relation.node().sources().isEmpty();
  }

  private static Stream<Relation> stepsRead(Relation relation) {
    return inputs(relation).stream()
        .flatMap(input -> isStep(input) ? Stream.of(input) : stepsRead(input));
  }

  /** A bag of a block, for each row that the block reads, after the row's key if it has one. */
  private static Relation showing(String name, Term bag, Relation input) {
    List<Field> fields = new ArrayList<>(List.of(new Field(name, bag.type())));
    List<Term> values = new ArrayList<>(List.of(bag));
    if (input.origin().node() instanceof Node.Group) {
      values.add(0, new Term.Get(input.row(), 0));
      fields.add(0, new Field("group", values.get(0).type()));
    }
    Schema schema = Schema.of(fields);
    Generator generator = Generator.of(Term.tuple(schema, values));
    return new Relation(
        null, input.span(), new Node.Generate(input, generator, ImmutableMap.of()), schema);
  }

  private static List<Relation> inputs(Relation relation) {
    List<Term> terms = List.of();
    if (relation.node() instanceof Node.Generate foreach) {
      terms = List.of(foreach.generator().tuple());
    } else if (relation.node() instanceof Node.Filter filter) {
      terms = List.of(filter.condition());
    }
    List<Relation> inputs = new ArrayList<>(relation.node().sources());
    for (Term term : Traverser.forTree(Term::operands).depthFirstPreOrder(terms)) {
      if (term instanceof Term.Scalar scalar) {
        inputs.add(scalar.relation());
      }
    }
    return inputs;
  }
}
