package dev.duroc.compare;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.sqltype.TypedValueFormatter;
import dev.duroc.value.Bag;
import dev.duroc.value.PigValueFormatter;
import dev.duroc.value.Tuple;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.jspecify.annotations.Nullable;

/** Compares values as the text that both languages can agree on. */
final class ValueNormalizer {
  /** Pig's float has about seven digits, and sums depend on their order. */
  private static final double TOLERANCE = 1e-6;

  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,3})?");
  private static final Pattern MOMENT =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d)[T ](\\d\\d:\\d\\d:\\d\\d(?:\\.\\d*[1-9])?)\\.?0*(Z|\\+00:00)?");

  private static final Splitter BESIDE_A_MARK = Splitter.onPattern("(?<=[{(,)}])|(?=[{(,)}])");

  private static final Comparator<Rank> BY_RANK =
      Comparator.comparingDouble(Rank::number).thenComparing(Rank::text);

  /** Where a cell sorts. */
  private record Rank(double number, String text) {}

  private ValueNormalizer() {}

  /** The row that a result's fields make. A relation with no schema has all its fields in one. */
  static TestRow rowOf(@Nullable Object[] fields, RelDataType rowType) {
    List<@Nullable String> cells = new ArrayList<>();
    for (RelDataTypeField field : rowType.getFieldList()) {
      Object value = fields[field.getIndex()];
      if (value instanceof Tuple tuple && !SqlArrays.isPlainArray(field.getType())) {
        // Nor does it matter whether a key of several fields was flattened.
        flatten(tuple, cells);
      } else {
        cells.add(
            value == null
                ? null
                : plain(
                    value instanceof Bag
                        ? textOf(value)
                        : TypedValueFormatter.of(value, field.getType())));
      }
    }
    return new TestRow(cells);
  }

  private static void flatten(Tuple tuple, List<@Nullable String> cells) {
    for (Object part : tuple.fields()) {
      if (part instanceof Tuple inner) {
        flatten(inner, cells);
      } else {
        cells.add(part == null ? null : plain(textOf(part)));
      }
    }
  }

  /** A bag has no order, however deep it lies. */
  private static String textOf(Object value) {
    if (!(value instanceof Bag bag)) {
      return PigValueFormatter.of(value);
    }
    List<TestRow> rows = new ArrayList<>();
    for (Tuple tuple : bag) {
      List<@Nullable String> cells = new ArrayList<>();
      flatten(tuple, cells);
      rows.add(new TestRow(cells));
    }
    return sorted(rows).stream()
        .map(row -> "(" + Joiner.on(',').useForNull("").join(row.cells()) + ")")
        .collect(Collectors.joining(",", "{", "}"));
  }

  private static @Nullable String plain(String text) {
    Matcher moment = MOMENT.matcher(text);
    if (moment.matches()) {
      return moment.group(1) + (moment.group(2).equals("00:00:00") ? "" : " " + moment.group(2));
    }
    return text.isEmpty() ? null : text;
  }

  /** A form in which most rows that are the {@link #same} are equal, and no others are. */
  static TestRow exact(TestRow row) {
    List<@Nullable String> cells = new ArrayList<>(row.cells());
    cells.replaceAll(
        cell -> isNumber(cell) ? new BigDecimal(cell).stripTrailingZeros().toString() : cell);
    return new TestRow(cells);
  }

  static boolean same(TestRow left, TestRow right) {
    return left.cells().size() == right.cells().size()
        && IntStream.range(0, left.cells().size()).allMatch(i -> same(left.get(i), right.get(i)));
  }

  static boolean same(@Nullable String left, @Nullable String right) {
    if (left == null || right == null || left.equals(right)) {
      return Objects.equals(left, right);
    } else if (left.startsWith("{(") && right.startsWith("{(")) {
      return same(piecesOf(left), piecesOf(right));
    } else if (!isNumber(left) || !isNumber(right)) {
      return false;
    }
    return (left + right).matches("[-+\\d]+")
        ? new BigInteger(left).equals(new BigInteger(right))
        : close(Double.parseDouble(left), Double.parseDouble(right));
  }

  /** The values in the text of a bag, and each mark between them. */
  private static TestRow piecesOf(String bag) {
    return new TestRow(new ArrayList<>(BESIDE_A_MARK.splitToList(bag)));
  }

  static boolean close(double left, double right) {
    return Math.abs(left - right)
        <= TOLERANCE * Math.max(1, Math.max(Math.abs(left), Math.abs(right)));
  }

  static boolean isNumber(@Nullable String cell) {
    return cell != null && NUMBER.matcher(cell).matches();
  }

  /** Whether each of {@code rows} has a row of its own among the {@code pool}. */
  static boolean within(List<TestRow> rows, List<TestRow> pool) {
    Multiset<TestRow> spare =
        LinkedHashMultiset.create(Lists.transform(pool, ValueNormalizer::exact));
    List<TestRow> unmatched = new ArrayList<>(rows);
    unmatched.removeIf(row -> spare.remove(exact(row)));
    // With both in order, the search for a row that is nearly equal ends at once.
    Set<TestRow> candidates = new LinkedHashSet<>(sorted(spare.elementSet()));
    for (TestRow row : sorted(unmatched)) {
      Optional<TestRow> near = candidates.stream().filter(it -> same(row, it)).findFirst();
      if (near.isEmpty()) {
        return false;
      } else if (spare.remove(near.get(), 1) == 1) {
        candidates.remove(near.get());
      }
    }
    return true;
  }

  /** Numbers go by their values, so that spelling moves no row. */
  private static List<TestRow> sorted(Collection<TestRow> rows) {
    return rows.stream()
        .map(row -> Map.entry(row.cells().stream().map(ValueNormalizer::rankOf).toList(), row))
        .sorted(Map.Entry.comparingByKey(Comparators.lexicographical(BY_RANK)))
        .map(Map.Entry::getValue)
        .toList();
  }

  private static Rank rankOf(@Nullable String cell) {
    return cell != null && isNumber(cell)
        ? new Rank(Double.parseDouble(cell) + 0.0, "")
        : new Rank(Double.NaN, Objects.toString(cell, ""));
  }
}
