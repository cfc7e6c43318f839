package dev.duroc.generator;

import java.util.List;
import java.util.stream.IntStream;

/**
 * An alias of a script.
 *
 * @param fields those of its schema or, if it has none, those that most of its rows hold
 * @param ordered whether its rows come in an order that Pig promises
 */
record Relation(String alias, List<Field> fields, boolean hasSchema, boolean ordered) {
  Relation(String alias, List<Field> fields) {
    this(alias, fields, true, false);
  }

  Relation renamed(String newAlias, boolean stillOrdered) {
    return new Relation(newAlias, fields, hasSchema, stillOrdered);
  }

  List<Field> references(RandomChoices random) {
    return hasSchema
        ? Field.references(fields, random)
        : IntStream.range(0, fields.size()).mapToObj(i -> fields.get(i).as("$" + i)).toList();
  }

  /** A group's bag is named after its input. */
  boolean hasBagsOfSeveralInputs() {
    return fields.stream().filter(field -> field.text().matches("r\\d+")).count() > 1;
  }

  /** Whether sorting by every field leaves only ties that print alike. */
  boolean isFlat() {
    return fields.stream().allMatch(field -> field.kind().isKey());
  }
}
