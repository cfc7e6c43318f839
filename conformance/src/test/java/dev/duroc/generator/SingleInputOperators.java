package dev.duroc.generator;

import java.util.List;
import java.util.function.UnaryOperator;

/** The operators that choose, order or reshape the rows of one relation. */
record SingleInputOperators(ScriptBuilder script, RandomChoices random) {
  /** The common ones stand here more than once. */
  List<UnaryOperator<Relation>> all() {
    return List.of(
        script::foreach,
        script::foreach,
        script::foreach,
        script::foreach,
        script::filter,
        script::filter,
        this::distinct,
        this::order,
        this::limit,
        this::split,
        this::rank,
        this::range,
        this::check);
  }

  private Relation range(Relation input) {
    random.require(input.hasSchema());
    int from = random.between(0, input.fields().size() - 1);
    Field added = script.over(input).any();
    Field named = added.as(random.name("f"));
    String alias =
        script.define(
            "FOREACH %s GENERATE %s, %s AS %s",
            input.alias(), from == 0 ? "*" : "$" + from + " ..", added.text(), named.text());
    List<Field> kept = input.fields().subList(from, input.fields().size());
    return new Relation(alias, Field.concat(kept, List.of(named)), true, input.ordered());
  }

  private Relation split(Relation input) {
    String first = random.name("r");
    String second = random.name("r");
    String rest =
        random.either("OTHERWISE", "OTHERWISE ALL", "IF " + script.over(input).condition());
    script.add(
        "SPLIT %s INTO %s IF %s, %s %s;"
            .formatted(input.alias(), first, script.over(input).condition(), second, rest));
    return random.percent(50)
        ? input.renamed(second, input.ordered())
        : input.renamed(script.define("UNION %s, %s", first, second), false);
  }

  private Relation distinct(Relation input) {
    random.require(input.fields().stream().allMatch(Field::printsAsItCompares));
    // Equal bags may differ in order, so it is chance which order is kept.
    List<Field> fields =
        input.fields().stream()
            .map(f -> f.kind() == Kind.LIST ? new Field(f.text(), Kind.BAG, f.parts()) : f)
            .toList();
    return new Relation(
        script.define("DISTINCT %s", input.alias()), fields, input.hasSchema(), false);
  }

  private Relation order(Relation input) {
    random.require(input.isFlat());
    script.requireEven(input);
    String keys = Field.sortKeys(random.shuffled(input.references(random)), random);
    return input.renamed(
        script.define("ORDER %s BY %s", input.alias(), random.percent(10) ? "*" : keys), true);
  }

  private Relation limit(Relation input) {
    Relation sorted = order(input);
    return input.renamed(script.define("LIMIT %s %d", sorted.alias(), random.between(1, 6)), true);
  }

  private Relation rank(Relation input) {
    random.require(input.hasSchema());
    String by = "";
    if (!input.ordered() || random.percent(70)) {
      List<Field> keys = input.references(random).stream().filter(f -> f.kind().isKey()).toList();
      by = " BY " + Field.sortKeys(random.some(keys, 2), random) + random.either("", " DENSE");
    }
    Field rank = new Field("rank_" + input.alias(), Kind.LONG);
    return new Relation(
        script.define("RANK %s%s", input.alias(), by), Field.concat(List.of(rank), input.fields()));
  }

  /** Operators that leave rows as they are. */
  private Relation check(Relation input) {
    if (random.percent(50)) {
      return input.renamed(script.define("SAMPLE %s 1.0", input.alias()), input.ordered());
    }
    String field = random.pick(input.references(random)).text();
    script.add("ASSERT %s BY %2$s IS NULL OR %2$s IS NOT NULL;".formatted(input.alias(), field));
    return script.filter(input);
  }
}
