package dev.duroc.generator;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;

/** The body of one FOREACH: a GENERATE, or a block that ends in one. */
final class RandomForeach {
  private final RandomChoices random;
  private final List<Field> scope;
  private final List<String> block = new ArrayList<>();
  private final List<String> items = new ArrayList<>();
  private final List<Field> output = new ArrayList<>();
  private boolean keepsOrder = true;

  RandomForeach(RandomChoices random, List<Field> references) {
    this.random = random;
    this.scope = new ArrayList<>(references);
    boolean hasBag = scope.stream().anyMatch(field -> field.kind().isBag());
    if (hasBag && random.percent(45)) {
      use(nestedOperators());
    } else if (random.percent(10)) {
      use(define(new RandomExpressions(random, scope).any()));
    }
    RandomExpressions expressions = new RandomExpressions(random, scope);
    for (int n = random.between(block.isEmpty() ? 2 : 1, 4); n > 0; n--) {
      output.addAll(random.retrying(() -> item(expressions, hasBag)));
    }
  }

  String text() {
    String generate = "GENERATE\n    " + String.join(",\n    ", items);
    return block.isEmpty()
        ? generate
        : block.stream().map(line -> "  " + line + ";\n").collect(joining("", "{\n", ""))
            + "  "
            + generate
            + ";\n}";
  }

  List<Field> output() {
    return output;
  }

  boolean keepsOrder() {
    return keepsOrder;
  }

  /** Pig fails on a block whose last alias is not used. */
  private void use(Field alias) {
    if (!alias.kind().isBag() || random.percent(35)) {
      output.addAll(named(alias));
    } else {
      output.addAll(
          random.percent(40)
              ? flatten(alias)
              : named(new RandomExpressions(random, List.of(alias)).aggregate()));
    }
  }

  private List<Field> item(RandomExpressions expressions, boolean hasBag) {
    int choice = random.between(0, 99);
    if (choice < 25) {
      return named(expressions.leaf(kind -> true));
    } else if (choice < 37) {
      return flatten(
          random.percent(70)
              ? expressions.leaf(k -> k.isBag() || k == Kind.TUPLE || k == Kind.MAP)
              : container(expressions));
    } else if (choice < 45) {
      return named(container(expressions));
    }
    return named(hasBag && random.percent(55) ? expressions.aggregate() : expressions.any());
  }

  private List<Field> named(Field value) {
    String name = random.name("f");
    // Pig leaves the cast out if its first guess at the type matches: double for most functions,
    // and the first branch of a choice.
    boolean guessed = value.text().matches(".*(\\w\\(|\\?|CASE).*|n\\d+");
    if (Kind.NUMBERS.contains(value.kind()) && !guessed && random.percent(15)) {
      Field cast = new Field(name, random.pick(List.of(Kind.INT, Kind.LONG, Kind.FLOAT)));
      items.add(value.text() + " AS " + cast.declaration());
      return List.of(cast);
    }
    items.add(value.text() + " AS " + name);
    return List.of(value.as(name));
  }

  private List<Field> flatten(Field container) {
    random.require(items.stream().filter(item -> item.startsWith("FLATTEN")).count() < 2);
    boolean map = container.kind() == Kind.MAP;
    random.require(!map || !container.parts().get(0).kind().isBytearray());
    List<Field> key = map ? List.of(new Field("", Kind.CHARARRAY)) : List.of();
    List<Field> parts =
        Field.concat(key, container.parts()).stream()
            .map(part -> part.as(random.name("f")))
            .toList();
    // The order of a product of two bags is an accident.
    keepsOrder &=
        !map
            && container.kind() != Kind.BAG
            && items.stream().noneMatch(i -> i.startsWith("FLATTEN"));
    items.add("FLATTEN(" + container.text() + ") AS (" + Field.texts(parts) + ")");
    return parts;
  }

  /** No call stands in a tuple, because DESCRIBE would show the name that Pig makes up for it. */
  private Field container(RandomExpressions expressions) {
    Kind kind = random.pick(Kind.KEYS);
    return switch (random.between(0, 3)) {
      case 0 -> {
        Kind other = random.pick(Kind.KEYS);
        yield new Field(
            "TOTUPLE(" + expressions.of(kind, 0) + ", " + expressions.of(other, 0) + ")",
            Kind.TUPLE,
            List.of(new Field("", kind), new Field("", other)));
      }
      case 1 ->
          new Field(
              // Beside an aggregate, a TOBAG of constants makes Pig repeat rows.
              "TOBAG(" + expressions.key(kind) + ", " + expressions.of(kind, 1) + ")",
              Kind.LIST,
              List.of(new Field("", kind)));
      case 2 ->
          new Field(
              "TOKENIZE(" + expressions.of(Kind.CHARARRAY, 1) + ")",
              Kind.LIST,
              List.of(new Field("token", Kind.CHARARRAY)));
      default -> projection(expressions.leaf(Kind::isBag));
    };
  }

  private Field projection(Field bag) {
    List<Field> references = Field.references(bag.parts(), random);
    List<Field> chosen = random.some(references, 3);
    List<Field> parts = chosen.stream().map(f -> bag.parts().get(references.indexOf(f))).toList();
    return new Field(bag.text() + ".(" + Field.texts(chosen) + ")", bag.kind(), parts);
  }

  private Field nestedOperators() {
    Field source = random.pick(scope.stream().filter(field -> field.kind().isBag()).toList());
    Field bag = source;
    for (int n = random.between(1, 3); n > 0; n--) {
      Field input = bag;
      bag = define(random.retrying(() -> nestedOperator(input)));
    }
    if (random.percent(70)) {
      scope.remove(source);
    }
    return bag;
  }

  private Field nestedOperator(Field bag) {
    List<Field> references = Field.references(bag.parts(), random);
    RandomExpressions inner = new RandomExpressions(random, references);
    boolean flat = bag.parts().stream().allMatch(part -> part.kind().isKey());
    return switch (random.between(0, 7)) {
      case 0, 1 -> bag.as("FILTER " + bag.text() + " BY " + inner.condition());
      case 2 -> projection(bag);
      case 3 -> {
        random.require(flat);
        yield new Field("DISTINCT " + bag.text(), Kind.BAG, bag.parts());
      }
      case 4 -> {
        random.require(flat);
        String keys = Field.sortKeys(random.shuffled(references), random);
        yield new Field("ORDER " + bag.text() + " BY " + keys, Kind.LIST, bag.parts());
      }
      case 5 -> {
        random.require(bag.kind() == Kind.LIST);
        yield bag.as("LIMIT " + bag.text() + " " + random.between(1, 3));
      }
      case 6 -> {
        List<Field> values =
            random.several(
                1, 3, () -> random.percent(50) ? inner.any() : inner.leaf(Kind::isScalar));
        // Pig's planner fails on a field that is generated twice here.
        random.require(values.stream().distinct().count() == values.size());
        List<Field> parts = values.stream().map(value -> value.as(random.name("f"))).toList();
        List<String> generated = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
          generated.add(values.get(i).text() + " AS " + parts.get(i).text());
        }
        String text = "FOREACH " + bag.text() + " GENERATE " + String.join(", ", generated);
        yield new Field(text, bag.kind(), parts);
      }
      default -> {
        Field other =
            random.pick(scope.stream().filter(f -> f.kind().isBag() && !f.equals(bag)).toList());
        List<Field> parts = Field.concat(bag.parts(), other.parts());
        random.require(parts.stream().map(Field::text).distinct().count() == parts.size());
        random.require(parts.stream().allMatch(part -> part.text().startsWith("f")));
        yield new Field("CROSS " + bag.text() + ", " + other.text(), Kind.BAG, parts);
      }
    };
  }

  private Field define(Field value) {
    Field alias = value.as(random.name("n"));
    block.add(alias.text() + " = " + value.text());
    scope.add(alias);
    return alias;
  }
}
