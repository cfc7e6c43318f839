package dev.duroc.sql.function.aggregate;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.help.FunctionDoc;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.value.Bag;
import dev.duroc.value.PigValueFormatter;
import dev.duroc.value.Tuple;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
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

  /** Whether the function reads a row of arguments, or skips it for a NULL. */
  public boolean includes(Tuple row) {
    return this == ARRAY_AGG || returnsJson() || row.get(skipsNulls() ? 0 : 1) != null;
  }

  /**
   * Computes the result for a group, holding no more in memory than that result.
   *
   * @param rows the arguments from each row that the function {@linkplain #includes includes}, in
   *     order
   * @param physicalType the physical type of the result
   */
  public @Nullable Object apply(Bag rows, PhysicalType physicalType) {
    if (Iterables.isEmpty(rows)) {
      return null;
    }
    Comparator<Tuple> byKey = (left, right) -> SqlArrays.compareValues(left.get(1), right.get(1));
    return switch (this) {
      case ARRAY_AGG, COLLECT_LIST ->
          SqlArrays.array(
              physicalType, Arrays.asList(Streams.stream(rows).map(row -> row.get(0)).toArray()));
      case STRING_AGG -> joined(rows.iterator());
      case PERCENTILE_CONT, PERCENTILE_DISC -> Percentiles.of(this, rows);
      case JSON_AGG, JSONB_AGG, JSON_OBJECT_AGG, JSONB_OBJECT_AGG ->
          Bag.of(ImmutableList.copyOf(rows));
      case MODE -> mostFrequent(rows);
      case MIN_BY -> Streams.stream(rows).min(byKey).orElseThrow().get(0);
      case MAX_BY -> Streams.stream(rows).max(byKey).orElseThrow().get(0);
      case BIT_AND, BIT_OR, BIT_XOR -> throw new IllegalStateException(this + " needs no list");
    };
  }

  private static String joined(Iterator<Tuple> rows) {
    StringBuilder text = new StringBuilder(PigValueFormatter.of(rows.next().get(0)));
    rows.forEachRemaining(row -> text.append(PigValueFormatter.of(row.get(1))).append(row.get(0)));
    return text.toString();
  }

  /** The most frequent of some sorted values. Of equally frequent values, the first. */
  private static @Nullable Object mostFrequent(Iterable<Tuple> rows) {
    Object mode = null;
    Tuple first = Tuple.of();
    long count = 0;
    long most = 0;
    for (Tuple row : rows) {
      if (SqlArrays.compare(row, first) != 0) {
        first = row;
        count = 0;
      }
      if (++count > most) {
        most = count;
        mode = first.get(0);
      }
    }
    return mode;
  }
}
