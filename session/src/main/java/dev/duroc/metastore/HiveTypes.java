package dev.duroc.metastore;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableBiMap;
import dev.duroc.catalog.ColumnType;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.format.columnar.FileValues;
import dev.duroc.sqltype.BasicType;
import dev.duroc.sqltype.DataType;
import dev.duroc.sqltype.DataType.Kind;
import dev.duroc.sqltype.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/** Converts between Hive's names of types and Duroc's types. */
final class HiveTypes {
  private static final int MAX_DIGITS = 38;
  private static final Pattern SYNTAX =
      Pattern.compile("(?s)([a-zA-Z ]+?) *(?:\\((\\d{1,5})(?:, *(\\d{1,2}))?\\)|<(.*)>)?");

  private static final ImmutableBiMap<String, Kind> SIMPLE =
      ImmutableBiMap.<String, Kind>builder()
          .put("boolean", Kind.BOOLEAN)
          .put("smallint", Kind.SMALLINT)
          .put("int", Kind.INTEGER)
          .put("bigint", Kind.BIGINT)
          .put("float", Kind.REAL)
          .put("double", Kind.DOUBLE)
          .put("string", Kind.TEXT)
          .put("binary", Kind.BYTEA)
          .put("date", Kind.DATE)
          .put("timestamp", Kind.TIMESTAMP)
          .put("timestamp with local time zone", Kind.TIMESTAMPTZ)
          .buildOrThrow();

  private HiveTypes() {}

  static ColumnType columnType(String name) {
    ColumnType type = ColumnType.of(parse(name, 0));
    return name.startsWith("char") ? type.padded() : type;
  }

  /** Whether a type has a part that takes fewer values in Hive than in Duroc. */
  static boolean isNarrower(String name) {
    return name.matches("(?s).*([<:,]tinyint\\b|map<(?!string|varchar)).*");
  }

  static String nameOf(ColumnType type) {
    return type.isPadded()
        ? "char(" + Math.max(1, type.precision()) + ")"
        : nameOf(type.dataType());
  }

  private static String nameOf(DataType type) {
    return switch (type.kind()) {
      case LIST -> "array<" + nameOf(type.element()) + ">";
      case MAP -> "map<string," + nameOf(type.element()) + ">";
      case STRUCT ->
          type.fields().stream()
              .map(field -> fieldName(field.name()) + ":" + nameOf(field.type()))
              .collect(joining(",", "struct<", ">"));
      case TEXT ->
          type.precision() == SqlType.UNLIMITED ? "string" : "varchar(" + type.precision() + ")";
      case DECIMAL -> {
        if (type.precision() == SqlType.UNLIMITED || type.precision() > MAX_DIGITS) {
          throw Diagnostic.unsupported(
                  "a DECIMAL with no precision, or over 38 digits, in the metastore")
              .fix("declare or cast it as in `DECIMAL(18, 2)`")
              .toException();
        }
        yield "decimal(" + type.precision() + "," + type.scale() + ")";
      }
      default ->
          Optional.ofNullable(SIMPLE.inverse().get(type.kind()))
              .orElseThrow(
                  () ->
                      Diagnostic.unsupported("the type " + type + " in the metastore")
                          .fix("make it TEXT")
                          .toException());
    };
  }

  private static String fieldName(String name) {
    if (!name.matches("[\\w$ .]+")) {
      throw Diagnostic.unsupported("a field named `" + name + "` in the metastore").toException();
    }
    return name;
  }

  private static DataType parse(String name, int depth) {
    Matcher parts = SYNTAX.matcher(name.strip());
    if (!parts.matches() || depth > DataType.MAX_DEPTH) {
      return DataType.unsupported(name);
    }
    String word = parts.group(1).toLowerCase(Locale.ROOT);
    int size = parts.group(2) == null ? SqlType.UNLIMITED : Integer.parseInt(parts.group(2));
    List<String> members = members(requireNonNullElse(parts.group(4), ""));
    return switch (word) {
      case "tinyint" -> DataType.of(Kind.SMALLINT);
      case "char", "varchar" -> DataType.of(BasicType.TEXT, size, 0);
      case "decimal" ->
          DataType.decimal(
              size == SqlType.UNLIMITED ? 10 : size,
              Integer.parseInt(requireNonNullElse(parts.group(3), "0")));
      case "array" -> DataType.list(parse(members.get(0), depth + 1));
      case "map" ->
          FileValues.mapType(
              parse(members.get(0), depth + 1), parse(Util.last(members), depth + 1));
      case "struct" ->
          FileValues.structType(
              members.stream()
                  .map(
                      member ->
                          new DataType.Field(
                              StringUtils.substringBefore(member, ':').strip(),
                              parse(StringUtils.substringAfter(member, ':'), depth + 1)))
                  .toList());
      default ->
          SIMPLE.containsKey(word)
              ? DataType.of(requireNonNull(SIMPLE.get(word)))
              : DataType.unsupported(name);
    };
  }

  /** Splits a list at the commas that are in no brackets. */
  private static List<String> members(String list) {
    List<String> members = new ArrayList<>();
    int start = 0;
    for (int at = 0, depth = 0; at < list.length(); at++) {
      char next = list.charAt(at);
      depth += next == '<' || next == '(' ? 1 : next == '>' || next == ')' ? -1 : 0;
      if (next == ',' && depth == 0) {
        members.add(list.substring(start, at));
        start = at + 1;
      }
    }
    members.add(list.substring(start));
    return members;
  }
}
