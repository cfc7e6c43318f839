package dev.duroc.sql.function.aggregate;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.help.FunctionDoc;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.value.Bag;
import dev.duroc.value.PigValueFormatter;
import dev.duroc.value.Tuple;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Holistic aggregate functions, which need all the values of a group at once. */
public enum ListAggregate implements ReducibleAggregate.Definition {
  ARRAY_AGG(
      1,
      FunctionDoc.help(
          "ARRAY_AGG(value [ORDER BY key])",
          "An array of the values.",
          "ARRAY_AGG(n ORDER BY n DESC)",
          "{3,3,1}")),
  COLLECT_LIST(
      1,
      FunctionDoc.help(
          "COLLECT_LIST(value)",
          "An array of the values that are not NULL.",
          "COLLECT_LIST(n)",
          "{1,3,3}")),
  STRING_AGG(
      2,
      FunctionDoc.help(
              "STRING_AGG(text, separator [ORDER BY key])",
              "The strings joined with a separator.",
              "STRING_AGG(s, '+')",
              "a+b+c")
          .withSynonyms("LISTAGG")),
  PERCENTILE_CONT(
      2,
      FunctionDoc.help(
          "PERCENTILE_CONT(fraction) WITHIN GROUP (ORDER BY number)",
          "The percentile, interpolated between two values if necessary.",
          "PERCENTILE_CONT(0.25) WITHIN GROUP (ORDER BY n)",
          "2")),
  PERCENTILE_DISC(
      2,
      FunctionDoc.help(
          "PERCENTILE_DISC(fraction) WITHIN GROUP (ORDER BY value)",
          "The first value at or above that percentile.",
          "PERCENTILE_DISC(0.25) WITHIN GROUP (ORDER BY n)",
          "1")),
  MODE(
      1,
      FunctionDoc.help(
          "MODE() WITHIN GROUP (ORDER BY value)",
          "The most frequent value.",
          "MODE() WITHIN GROUP (ORDER BY n)",
          "3")),
  MIN_BY(
      2,
      FunctionDoc.help(
              "MIN_BY(value, key)", "The value in the row with the least key.", "MIN_BY(s, n)", "a")
          .withSynonyms("ARG_MIN")),
  MAX_BY(
      2,
      FunctionDoc.help(
              "MAX_BY(value, key)",
              "The value in the row with the greatest key.",
              "MAX_BY(n, s)",
              "3")
          .withSynonyms("ARG_MAX")),
  JSON_AGG(
      1,
      FunctionDoc.help(
          "JSON_AGG(value [ORDER BY key])",
          "A json array of the values.",
          "JSON_AGG(n)",
          "[1, 3, 3]")),
  JSONB_AGG(
      1,
      FunctionDoc.help(
          "JSONB_AGG(value [ORDER BY key])",
          "A jsonb array of the values.",
          "JSONB_AGG(DISTINCT n)",
          "[1, 3]")),
  JSON_OBJECT_AGG(
      2,
      FunctionDoc.help(
          "JSON_OBJECT_AGG(key, value)",
          "A json object of the keys and values.",
          "JSON_OBJECT_AGG(s, n)",
          "{ \"a\" : 1, \"b\" : 3, \"c\" : 3 }")),
  JSONB_OBJECT_AGG(
      2,
      FunctionDoc.help(
          "JSONB_OBJECT_AGG(key, value)",
          "A jsonb object, with the last value of each key.",
          "JSONB_OBJECT_AGG(n, s)",
          "{\"1\": \"a\", \"3\": \"c\"}")),
  BIT_AND(
      1, FunctionDoc.help("BIT_AND(integer)", "The bitwise AND of all values.", "BIT_AND(n)", "1")),
  BIT_OR(1, FunctionDoc.help("BIT_OR(integer)", "The bitwise OR of all values.", "BIT_OR(n)", "3")),
  BIT_XOR(
      1,
      FunctionDoc.help(
          "BIT_XOR(integer)", "The bitwise exclusive OR of all values.", "BIT_XOR(n)", "1"));

  private final int argumentCount;
  private final FunctionDoc doc;

  ListAggregate(int argumentCount, FunctionDoc doc) {
    this.argumentCount = argumentCount;
    this.doc = doc;
  }

  @Override
  public FunctionDoc doc() {
    return doc;
  }

  @Override
  public Optional<RelDataType> resultType(RelDataTypeFactory types, List<RelDataType> given) {
    if (given.size() != argumentCount) {
      return Optional.empty();
    }
    RelDataType first = given.get(0);
    if (this == ARRAY_AGG && SqlArrays.isPlainArray(first)) {
      throw SqlArrays.multidimensional();
    }
    return Optional.ofNullable(
        switch (this) {
          case ARRAY_AGG, COLLECT_LIST -> types.createArrayType(first, -1);
          case STRING_AGG ->
              TypeFamily.of(first) == TypeFamily.BYTEA
                  ? first
                  : types.createSqlType(SqlTypeName.VARCHAR);
          case JSON_AGG, JSON_OBJECT_AGG -> TypeFamily.JSON.toType(types);
          case JSONB_AGG, JSONB_OBJECT_AGG -> TypeFamily.JSONB.toType(types);
          case PERCENTILE_CONT, PERCENTILE_DISC ->
              Percentiles.resultType(this == PERCENTILE_CONT, first, given.get(1), types);
          case MODE, MIN_BY, MAX_BY -> first;
          case BIT_AND, BIT_OR, BIT_XOR -> SqlTypeUtil.isIntType(first) ? first : null;
        });
  }

  /** Whether rows whose first argument is NULL are ignored. */
  public boolean skipsNulls() {
    return this != ARRAY_AGG && this != MIN_BY && this != MAX_BY && !returnsJson();
  }

  /** Whether {@link #apply} returns a bag of the rows, which is then converted to JSON. */
  public boolean returnsJson() {
    return name().startsWith("JSON");
  }

  /** Whether the values are sorted even if no order is specified. */
  public boolean sortsValues() {
    return this == PERCENTILE_CONT || this == PERCENTILE_DISC || this == MODE;
  }

  /**
   * Computes the result for a group.
   *
   * @param all the arguments from each row, in order
   * @param physicalType the physical type of the result
   */
  public @Nullable Object apply(List<Tuple> all, PhysicalType physicalType) {
    int needed = skipsNulls() ? 0 : 1;
    List<Tuple> rows =
        this == ARRAY_AGG || returnsJson()
            ? all
            : all.stream().filter(row -> row.get(needed) != null).toList();
    if (rows.isEmpty()) {
      return null;
    }
    Comparator<Tuple> byKey = (left, right) -> SqlArrays.compareValues(left.get(1), right.get(1));
    LongStream bits = rows.stream().mapToLong(row -> number(row, 0).longValue());
    return switch (this) {
      case ARRAY_AGG, COLLECT_LIST ->
          SqlArrays.array(
              physicalType, Arrays.asList(rows.stream().map(row -> row.get(0)).toArray()));
      case STRING_AGG -> joined(rows);
      case PERCENTILE_CONT, PERCENTILE_DISC -> Percentiles.of(this, rows);
      case JSON_AGG, JSONB_AGG, JSON_OBJECT_AGG, JSONB_OBJECT_AGG -> Bag.of(rows);
      case MODE -> mostFrequent(rows);
      case MIN_BY -> Collections.min(rows, byKey).get(0);
      case MAX_BY -> Collections.max(rows, byKey).get(0);
      case BIT_AND -> bits.reduce(-1, (a, b) -> a & b);
      case BIT_OR -> bits.reduce(0, (a, b) -> a | b);
      case BIT_XOR -> bits.reduce(0, (a, b) -> a ^ b);
    };
  }

  private static Number number(Tuple row, int field) {
    return (Number) requireNonNull(row.get(field));
  }

  private static String joined(List<Tuple> rows) {
    StringBuilder text = new StringBuilder(PigValueFormatter.of(rows.get(0).get(0)));
    Util.skip(rows)
        .forEach(row -> text.append(PigValueFormatter.of(row.get(1))).append(row.get(0)));
    return text.toString();
  }

  /** The most frequent value. Of equally frequent values, the first. */
  private static @Nullable Object mostFrequent(List<Tuple> rows) {
    Multiset<Tuple> counts = HashMultiset.create(rows);
    return Collections.max(rows, Comparator.comparingInt(counts::count)).get(0);
  }
}
