package dev.duroc.generator;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;

/** The body of one FOREACH: a GENERATE, or a block that ends in one. */
final class Foreach {
  private final Dice dice;
  private final List<Field> scope;
  private final List<String> block = new ArrayList<>();
  private final List<String> items = new ArrayList<>();
  private final List<Field> output = new ArrayList<>();
  private boolean keepsOrder = true;

  Foreach(Dice dice, List<Field> references) {
    this.dice = dice;
    this.scope = new ArrayList<>(references);
    boolean hasBag = scope.stream().anyMatch(field -> field.kind().isBag());
    if (hasBag && dice.percent(45)) {
      use(nestedOperators());
    } else if (dice.percent(10)) {
      use(define(new Expressions(dice, scope).any()));
    }
    Expressions expressions = new Expressions(dice, scope);
    for (int n = dice.between(block.isEmpty() ? 2 : 1, 4); n > 0; n--) {
      output.addAll(dice.retrying(() -> item(expressions, hasBag)));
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
    if (!alias.kind().isBag() || dice.percent(35)) {
      output.addAll(named(alias));
    } else {
      output.addAll(
          dice.percent(40)
              ? flatten(alias)
              : named(new Expressions(dice, List.of(alias)).aggregate()));
    }
  }

  private List<Field> item(Expressions expressions, boolean hasBag) {
    int choice = dice.between(0, 99);
    if (choice < 25) {
      return named(expressions.leaf(kind -> true));
    } else if (choice < 37) {
      return flatten(
          dice.percent(70)
              ? expressions.leaf(k -> k.isBag() || k == Kind.TUPLE || k == Kind.MAP)
              : container(expressions));
    } else if (choice < 45) {
      return named(container(expressions));
    }
    return named(hasBag && dice.percent(55) ? expressions.aggregate() : expressions.any());
  }

  private List<Field> named(Field value) {
    String name = dice.name("f");
    // Pig leaves the cast out if its first guess at the type matches: double for most functions,
    // and the first branch of a choice.
    boolean guessed = value.text().matches(".*(\\w\\(|\\?|CASE).*|n\\d+");
    if (Kind.NUMBERS.contains(value.kind()) && !guessed && dice.percent(15)) {
      Field cast = new Field(name, dice.pick(List.of(Kind.INT, Kind.LONG, Kind.FLOAT)));
      items.add(value.text() + " AS " + cast.declaration());
      return List.of(cast);
    }
    items.add(value.text() + " AS " + name);
    return List.of(value.as(name));
  }

  private List<Field> flatten(Field container) {
    dice.require(items.stream().filter(item -> item.startsWith("FLATTEN")).count() < 2);
    boolean map = container.kind() == Kind.MAP;
    dice.require(!map || !container.parts().get(0).kind().isBytearray());
    List<Field> key = map ? List.of(new Field("", Kind.CHARARRAY)) : List.of();
    List<Field> parts =
        Field.concat(key, container.parts()).stream().map(part -> part.as(dice.name("f"))).toList();
    // The order of a product of two bags is an accident.
    keepsOrder &=
        !map
            && container.kind() != Kind.BAG
            && items.stream().noneMatch(i -> i.startsWith("FLATTEN"));
    items.add("FLATTEN(" + container.text() + ") AS (" + Field.texts(parts) + ")");
    return parts;
  }

  /** No call stands in a tuple, because DESCRIBE would show the name that Pig makes up for it. */
  private Field container(Expressions expressions) {
    Kind kind = dice.pick(Kind.KEYS);
    return switch (dice.between(0, 3)) {
      case 0 -> {
        Kind other = dice.pick(Kind.KEYS);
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
    List<Field> references = Field.references(bag.parts(), dice);
    List<Field> chosen = dice.some(references, 3);
    List<Field> parts = chosen.stream().map(f -> bag.parts().get(references.indexOf(f))).toList();
    return new Field(bag.text() + ".(" + Field.texts(chosen) + ")", bag.kind(), parts);
  }

  private Field nestedOperators() {
    Field source = dice.pick(scope.stream().filter(field -> field.kind().isBag()).toList());
    Field bag = source;
    for (int n = dice.between(1, 3); n > 0; n--) {
      Field input = bag;
      bag = define(dice.retrying(() -> nestedOperator(input)));
    }
    if (dice.percent(70)) {
      scope.remove(source);
    }
    return bag;
  }

  private Field nestedOperator(Field bag) {
    List<Field> references = Field.references(bag.parts(), dice);
    Expressions inner = new Expressions(dice, references);
    boolean flat = bag.parts().stream().allMatch(part -> part.kind().isKey());
    return switch (dice.between(0, 7)) {
      case 0, 1 -> bag.as("FILTER " + bag.text() + " BY " + inner.condition());
      case 2 -> projection(bag);
      case 3 -> {
        dice.require(flat);
        yield new Field("DISTINCT " + bag.text(), Kind.BAG, bag.parts());
      }
      case 4 -> {
        dice.require(flat);
        String keys = Field.sortKeys(dice.shuffled(references), dice);
        yield new Field("ORDER " + bag.text() + " BY " + keys, Kind.LIST, bag.parts());
      }
      case 5 -> {
        dice.require(bag.kind() == Kind.LIST);
        yield bag.as("LIMIT " + bag.text() + " " + dice.between(1, 3));
      }
      case 6 -> {
        List<Field> values =
            dice.several(1, 3, () -> dice.percent(50) ? inner.any() : inner.leaf(Kind::isScalar));
        // Pig's planner fails on a field that is generated twice here.
        dice.require(values.stream().distinct().count() == values.size());
        List<Field> parts = values.stream().map(value -> value.as(dice.name("f"))).toList();
        List<String> generated = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
          generated.add(values.get(i).text() + " AS " + parts.get(i).text());
        }
        String text = "FOREACH " + bag.text() + " GENERATE " + String.join(", ", generated);
        yield new Field(text, bag.kind(), parts);
      }
      default -> {
        Field other =
            dice.pick(scope.stream().filter(f -> f.kind().isBag() && !f.equals(bag)).toList());
        List<Field> parts = Field.concat(bag.parts(), other.parts());
        dice.require(parts.stream().map(Field::text).distinct().count() == parts.size());
        dice.require(parts.stream().allMatch(part -> part.text().startsWith("f")));
        yield new Field("CROSS " + bag.text() + ", " + other.text(), Kind.BAG, parts);
      }
    };
  }

  private Field define(Field value) {
    Field alias = value.as(dice.name("n"));
    block.add(alias.text() + " = " + value.text());
    scope.add(alias);
    return alias;
  }
}
