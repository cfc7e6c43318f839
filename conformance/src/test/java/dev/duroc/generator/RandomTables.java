package dev.duroc.generator;

import static dev.duroc.generator.Kind.BIGDECIMAL;
import static dev.duroc.generator.Kind.BIGINTEGER;
import static dev.duroc.generator.Kind.BOOLEAN;
import static dev.duroc.generator.Kind.BYTES;
import static dev.duroc.generator.Kind.CHARARRAY;
import static dev.duroc.generator.Kind.DATETIME;
import static dev.duroc.generator.Kind.DIGITS;
import static dev.duroc.generator.Kind.DOUBLE;
import static dev.duroc.generator.Kind.FLOAT;
import static dev.duroc.generator.Kind.INT;
import static dev.duroc.generator.Kind.LONG;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;

/** Schemas, and files that mostly keep to them. Values are few, so that keys meet. */
record RandomTables(RandomChoices random) {
  static final List<String> MAP_KEYS = List.of("k", "m", "n");

  private static final List<Kind> COLUMNS =
      List.of(
          INT,
          INT,
          INT,
          CHARARRAY,
          CHARARRAY,
          CHARARRAY,
          LONG,
          LONG,
          DOUBLE,
          DOUBLE,
          FLOAT,
          BOOLEAN,
          DIGITS,
          DIGITS,
          BYTES,
          DATETIME,
          BIGINTEGER,
          BIGDECIMAL);
  private static final List<Kind> PARTS =
      List.of(INT, INT, INT, CHARARRAY, CHARARRAY, LONG, DOUBLE, FLOAT, BOOLEAN, DIGITS, BYTES);

  List<Field> schema() {
    List<Field> fields = new ArrayList<>();
    fields.add(new Field(random.name("f"), INT));
    fields.add(new Field(random.name("f"), CHARARRAY));
    fields.addAll(random.several(1, 4, () -> random.percent(25) ? container(2) : scalar(COLUMNS)));
    return random.shuffled(fields);
  }

  List<Field> untypedSchema() {
    return random.several(3, 5, () -> scalar(List.of(DIGITS, DIGITS, BYTES)));
  }

  /** Some rows are short or long, unless {@code ragged} is false. */
  String file(List<Field> schema, boolean ragged) {
    List<String> rows = random.several(random.percent(3) ? 0 : 5, 12, () -> row(schema, ragged));
    return rows.stream()
        .map(row -> row + "\n" + (random.percent(12) ? row + "\n" : ""))
        .collect(joining());
  }

  private Field scalar(List<Kind> kinds) {
    return new Field(random.name("f"), random.pick(kinds));
  }

  private Field container(int depth) {
    Kind kind = random.pick(List.of(Kind.TUPLE, Kind.LIST, Kind.LIST, Kind.MAP));
    List<Field> parts =
        kind == Kind.MAP
            ? List.of(scalar(PARTS))
            : random.several(
                1, 3, () -> depth > 1 && random.percent(12) ? container(depth - 1) : scalar(PARTS));
    return new Field(random.name("f"), kind, parts);
  }

  private String row(List<Field> schema, boolean ragged) {
    List<String> cells = new ArrayList<>(schema.stream().map(this::cell).toList());
    if (ragged && random.percent(8)) {
      cells = cells.subList(0, random.between(0, cells.size()));
    } else if (ragged && random.percent(6)) {
      cells.add("7");
    }
    return String.join("\t", cells);
  }

  private String cell(Field field) {
    if (random.percent(12)) {
      return "";
    }
    if (!field.kind().isScalar() && random.percent(4)) {
      return random.either("x", "7");
    }
    boolean forgiving = Kind.NUMBERS.contains(field.kind()) || field.kind() == BOOLEAN;
    return forgiving && random.percent(5)
        ? random.either("x", "3.5", " 2", "1e2", "+3", "2L", "1.5f", "-", "TRUE")
        : value(field);
  }

  private String value(Field field) {
    return switch (field.kind()) {
      case INT ->
          random.percent(5) ? random.either("2147483647", "-2147483648", "65536") : smallNumber();
      case LONG ->
          random.percent(12) ? random.either("5000000000", "9223372036854775807") : smallNumber();
      case FLOAT, DOUBLE ->
          random.either("0", "1", "2.0", "2.5", "-1.5", "0.25", "0.1", "-0.0", "3", "1e7");
      case BIGINTEGER -> random.percent(25) ? "123456789012345678901234" : smallNumber();
      case BIGDECIMAL -> random.either("0.00", "1.50", "2.25", "-3.10", "100.00");
      case BOOLEAN -> random.either("true", "false");
      case CHARARRAY ->
          random.either(
              "a", "a", "b", "b", "ab", "Pig", "é", "a b c", " x ", "2", "3.5", "b-a-b", "true",
              "1e3");
      case DATETIME ->
          random.either(
              "2020-02-29T12:30:45.678Z",
              "2021-01-03",
              "1999-12-31T23:59:59Z",
              "2020-03-31T01:00Z",
              "2020-12-31T22:00-05:00");
      case DIGITS -> random.percent(25) ? random.either("02", "2.5", "10", "-1.0") : smallNumber();
      case BYTES -> random.either("a", "b", "ab", "é", "1", "2", "true", "a b");
      case TUPLE -> tuple(field);
      case LIST -> "{" + String.join(",", random.several(0, 4, () -> tuple(field))) + "}";
      case MAP ->
          random.some(MAP_KEYS, 3).stream()
              .map(key -> key + "#" + value(field.parts().get(0)))
              .collect(joining(",", "[", "]"));
      case BAG, OPAQUE -> throw new IllegalArgumentException("no file holds " + field);
    };
  }

  /** No container in it is null: that is read as text with brackets that PigLines cannot pair. */
  private String tuple(Field field) {
    return field.parts().stream()
        .map(part -> part.kind().isScalar() ? cell(part) : value(part))
        .collect(joining(",", "(", ")"));
  }

  private String smallNumber() {
    return Integer.toString(random.between(-1, 4));
  }
}
