package dev.duroc.compare;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import dev.duroc.algebra.Elements;
import dev.duroc.sqltext.TypedText;
import dev.duroc.value.Bag;
import dev.duroc.value.Tuple;
import dev.duroc.value.ValueText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.jspecify.annotations.Nullable;

/** Compares values as the text that both languages can agree on. */
final class Cells {
  /** Pig's float has about seven digits, and sums depend on their order. */
  private static final double TOLERANCE = 1e-6;

  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,3})?");
  private static final Pattern MOMENT =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d)[T ](\\d\\d:\\d\\d:\\d\\d(?:\\.\\d*[1-9])?)\\.?0*(Z|\\+00:00)?");

  private Cells() {}

  /** The row that a result's fields make. A relation with no schema has all its fields in one. */
  static Row rowOf(@Nullable Object[] fields, RelDataType rowType) {
    List<@Nullable String> cells = new ArrayList<>();
    for (RelDataTypeField field : rowType.getFieldList()) {
      Object value = fields[field.getIndex()];
      if (value instanceof Tuple tuple && !Elements.isPlainArray(field.getType())) {
        // Nor does it matter whether a key of several fields was flattened.
        tuple.fields().forEach(part -> cells.add(part == null ? null : plain(textOf(part))));
      } else {
        cells.add(
            value == null
                ? null
                : plain(
                    value instanceof Bag ? textOf(value) : TypedText.of(value, field.getType())));
      }
    }
    return new Row(cells);
  }

  /** A bag has no order. */
  private static String textOf(Object value) {
    return value instanceof Bag bag
        ? Streams.stream(bag).map(ValueText::of).sorted().collect(Collectors.joining(",", "{", "}"))
        : ValueText.of(value);
  }

  private static @Nullable String plain(String text) {
    Matcher moment = MOMENT.matcher(text);
    if (moment.matches()) {
      return moment.group(1) + (moment.group(2).equals("00:00:00") ? "" : " " + moment.group(2));
    }
    return text.isEmpty() ? null : text;
  }

  /** A form in which most rows that are the {@link #same} are equal, and no others are. */
  static Row exact(Row row) {
    List<@Nullable String> cells = new ArrayList<>(row.cells());
    cells.replaceAll(
        cell -> isNumber(cell) ? new BigDecimal(cell).stripTrailingZeros().toString() : cell);
    return new Row(cells);
  }

  static boolean same(Row left, Row right) {
    return left.cells().size() == right.cells().size()
        && IntStream.range(0, left.cells().size()).allMatch(i -> same(left.get(i), right.get(i)));
  }

  static boolean same(@Nullable String left, @Nullable String right) {
    if (left == null || right == null || !isNumber(left) || !isNumber(right)) {
      return Objects.equals(left, right);
    }
    return (left + right).matches("[-+\\d]+")
        ? new BigInteger(left).equals(new BigInteger(right))
        : close(Double.parseDouble(left), Double.parseDouble(right));
  }

  static boolean close(double left, double right) {
    return Math.abs(left - right)
        <= TOLERANCE * Math.max(1, Math.max(Math.abs(left), Math.abs(right)));
  }

  static boolean isNumber(@Nullable String cell) {
    return cell != null && NUMBER.matcher(cell).matches();
  }

  /** Whether each of {@code rows} has a row of its own among the {@code pool}. */
  static boolean within(List<Row> rows, List<Row> pool) {
    Multiset<Row> spare = LinkedHashMultiset.create(Lists.transform(pool, Cells::exact));
    List<Row> unmatched = new ArrayList<>(rows);
    unmatched.removeIf(row -> spare.remove(exact(row)));
    for (Row row : unmatched) {
      Optional<Row> near = spare.elementSet().stream().filter(it -> same(row, it)).findFirst();
      if (near.isEmpty()) {
        return false;
      }
      spare.remove(near.get());
    }
    return true;
  }
}
