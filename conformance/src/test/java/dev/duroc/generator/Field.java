package dev.duroc.generator;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A field, or an expression that stands where one could.
 *
 * @param text its name, which is empty if it has none, or how a script refers to it
 * @param parts the fields of a tuple or of a bag's tuples, or the value of a map
 */
record Field(String text, Kind kind, List<Field> parts) {
  Field(String text, Kind kind) {
    this(text, kind, List.of());
  }

  Field as(String newText) {
    return new Field(newText, kind, parts);
  }

  /** As it stands in an AS clause. */
  String declaration() {
    return switch (kind) {
      case DIGITS, BYTES -> text;
      case TUPLE -> text + ":(" + declarations(parts) + ")";
      case LIST, BAG -> text + ":{(" + declarations(parts) + ")}";
      case MAP -> {
        Kind value = parts.get(0).kind;
        yield text + ":map[" + (value.isBytearray() ? "" : value.spelling()) + "]";
      }
      default -> text + ":" + kind.spelling();
    };
  }

  boolean printsAsItCompares() {
    return kind.isScalar()
        ? kind.isKey()
        : kind != Kind.OPAQUE && parts.stream().allMatch(Field::printsAsItCompares);
  }

  static String declarations(List<Field> fields) {
    return fields.stream().map(Field::declaration).collect(joining(", "));
  }

  static String texts(List<Field> fields) {
    return fields.stream().map(Field::text).collect(joining(", "));
  }

  /** How to refer to each field: by its position now and then, and if it has no name of its own. */
  static List<Field> references(List<Field> fields, RandomChoices random) {
    return IntStream.range(0, fields.size())
        .mapToObj(
            i -> {
              Field field = fields.get(i);
              boolean shared = fields.stream().filter(f -> f.text.equals(field.text)).count() > 1;
              return shared || field.text.isEmpty() || random.percent(12)
                  ? field.as("$" + i)
                  : field;
            })
        .toList();
  }

  static String sortKeys(List<Field> keys, RandomChoices random) {
    return keys.stream().map(key -> key.text() + random.either("", " DESC")).collect(joining(", "));
  }

  static List<Field> concat(List<Field> left, List<Field> right) {
    return Stream.concat(left.stream(), right.stream()).toList();
  }
}
