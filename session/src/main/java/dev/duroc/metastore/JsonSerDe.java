package dev.duroc.metastore;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.duroc.catalog.NestedColumnType;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.format.columnar.FileValues;
import dev.duroc.sqltype.DataType;
import dev.duroc.value.JsonText;
import dev.duroc.value.JsonValue;
import dev.duroc.value.Tuple;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Hive's JSON: an object on each line, whose keys match the columns in any case. */
record JsonSerDe(DataType schema) implements TextSerDe {
  @Override
  public List<@Nullable String> split(String line) {
    JsonText object = JsonText.parse(line.isBlank() ? "{}" : line);
    if (object == null || object.kind() != JsonValue.Kind.OBJECT) {
      throw Diagnostic.error(ErrorCode.MALFORMED_FILE, "a line is not a JSON object")
          .because("Hive reads no object that spans lines")
          .toException();
    }
    @Nullable String[] fields = new String[schema.fields().size()];
    object
        .members()
        .forEach(
            member ->
                schema
                    .positionOf(member.getKey())
                    .ifPresent(i -> fields[i] = member.getValue().asText()));
    return Arrays.asList(fields);
  }

  @Override
  public @Nullable Object parse(String field, DataType type) {
    if (type.kind().isScalar()) {
      return HiveScalars.parse(field, type);
    }
    JsonText json = JsonText.parse(field);
    return json == null
            || json.kind()
                != (type.kind() == DataType.Kind.LIST
                    ? JsonValue.Kind.ARRAY
                    : JsonValue.Kind.OBJECT)
        ? null
        : NestedColumnType.valueOf(json, type, JsonSerDe::scalar);
  }

  @Override
  public String format(Tuple row, DataType type) {
    return json(row, type);
  }

  private static Object scalar(String text, DataType type) {
    return Optional.ofNullable(HiveScalars.parse(text, type))
        .orElseThrow(
            () ->
                Diagnostic.error(
                        ErrorCode.BAD_VALUE,
                        "`"
                            + Ascii.truncate(text, 60, "...")
                            + "` in a JSON file is no value of "
                            + type)
                    .toException());
  }

  private static String json(@Nullable Object value, DataType type) {
    if (value == null) {
      return "null";
    }
    return switch (type.kind()) {
      case STRUCT ->
          IntStream.range(0, type.fields().size())
              .mapToObj(
                  i ->
                      JsonText.ofString(type.names().get(i))
                          + ":"
                          + json(((Tuple) value).get(i), type.fields().get(i).type()))
              .collect(joining(",", "{", "}"));
      case LIST ->
          FileValues.elements(value).stream()
              .map(element -> json(element, type.element()))
              .collect(joining(",", "[", "]"));
      case MAP ->
          ((Map<?, ?>) value)
              .entrySet().stream()
                  .map(
                      entry ->
                          JsonText.ofString(entry.getKey().toString())
                              + ":"
                              + json(entry.getValue(), type.element()))
                  .collect(joining(",", "{", "}"));
      default -> {
        String text = HiveScalars.format(value, type);
        boolean bare =
            type.kind().compareTo(DataType.Kind.DOUBLE) <= 0 && !text.matches("NaN|-?Infinity");
        yield bare ? text : JsonText.ofString(text).text();
      }
    };
  }
}
