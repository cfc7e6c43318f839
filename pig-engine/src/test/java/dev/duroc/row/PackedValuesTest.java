package dev.duroc.row;

import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.value.Bag;
import dev.duroc.value.Bytes;
import dev.duroc.value.PigValueFormatter;
import dev.duroc.value.RuntimeType;
import dev.duroc.value.Tuple;
import dev.duroc.value.ValueComparator;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collections;
import java.util.Random;
import java.util.stream.Stream;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.junit.jupiter.api.Test;

class PackedValuesTest {
  private final Random random = new Random(7);

  @Test
  void everyValueSurvivesPacking() {
    for (int i = 0; i < 5000; i++) {
      Object value = value(2);
      RowWriter writer = new RowWriter();
      writer.writeValue(value);
      RowReader reader = new RowReader();
      reader.start(writer.toArray(), 0);
      Object read = reader.readValue();

      assertThat(RuntimeType.of(read)).isEqualTo(RuntimeType.of(value));
      assertThat(PigValueFormatter.of(read)).isEqualTo(PigValueFormatter.of(value));
      assertThat(reader.isAtEndOfArray()).isTrue();
    }
  }

  @Test
  void keysSortAsTheirValuesDoInBothDirections() {
    for (int i = 0; i < 20_000; i++) {
      int kind = random.nextInt(14);
      Object left = value(kind, 2);
      Object right = i % 8 == 0 ? value(2) : value(kind, 2);
      int expected = Integer.signum(ValueComparator.compare(left, right));

      assertThat(compareKeys(left, right, false)).as("%s, %s", left, right).isEqualTo(expected);
      assertThat(compareKeys(left, right, true)).as("%s, %s", left, right).isEqualTo(-expected);
    }
  }

  private static int compareKeys(Object left, Object right, boolean descending) {
    return Integer.signum(key(left, descending).compareWith(key(right, descending)));
  }

  private static Slice key(Object value, boolean descending) {
    ByteArrayBuilder key = new ByteArrayBuilder();
    SortKeyEncoder.BY_VALUE.writeValue(key, value);
    if (descending) {
      SortKeyEncoder.reverse(key, 0);
    }
    return key.slice();
  }

  private Object value(int depth) {
    return value(random.nextInt(depth == 0 ? 11 : 14), depth);
  }

  private Object value(int kind, int depth) {
    return switch (kind) {
      case 0 -> null;
      case 1 -> random.nextBoolean();
      case 2 -> random.nextInt() >> random.nextInt(32);
      case 3 -> random.nextLong() >> random.nextInt(64);
      case 4 -> (float) real();
      case 5 -> real();
      case 6 ->
          new DateTime(random.nextInt(5) - 2L, DateTimeZone.forOffsetHours(random.nextInt(3)));
      case 7 -> Bytes.of(text());
      case 8 -> text();
      case 9 -> integer();
      case 10 -> new BigDecimal(integer(), random.nextInt(7) - 3);
      case 11 -> Collections.singletonMap(text(), value(depth - 1));
      case 12 -> tuple(depth);
      default -> Bag.of(Stream.generate(() -> tuple(depth)).limit(random.nextInt(3)).toList());
    };
  }

  private Tuple tuple(int depth) {
    return new Tuple(Stream.generate(() -> value(depth - 1)).limit(random.nextInt(3)).toArray());
  }

  private BigInteger integer() {
    BigInteger size =
        new BigInteger(random.nextBoolean() ? 4 : 90, random)
            .multiply(BigInteger.TEN.pow(random.nextInt(3)));
    return random.nextBoolean() ? size : size.negate();
  }

  private double real() {
    double[] special = {0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE};
    return random.nextBoolean() ? special[random.nextInt(special.length)] : random.nextGaussian();
  }

  private String text() {
    int[] codePoints = {0, 1, 2, 'a', 'b', 'é', 0xFFFD, 0x1F416};
    StringBuilder text = new StringBuilder("x".repeat(random.nextBoolean() ? 0 : 130));
    random
        .ints(random.nextInt(4), 0, codePoints.length)
        .forEach(i -> text.appendCodePoint(codePoints[i]));
    return text.toString();
  }
}
