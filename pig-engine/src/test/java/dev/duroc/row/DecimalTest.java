package dev.duroc.row;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DecimalTest {
  private final Random random = new Random(8);

  @Test
  void givesWhatBigDecimalDoesOnEitherSideOfALongsRange() {
    for (int round = 0; round < 20_000; round++) {
      BigDecimal left = number();
      BigDecimal right = number();
      MutableDecimal one = new MutableDecimal().set(left);
      MutableDecimal other = new MutableDecimal().set(right);

      assertThat(new MutableDecimal().setToSum(one, other).toBigDecimal())
          .isEqualTo(left.add(right));
      assertThat(new MutableDecimal().setToDifference(one, other).toBigDecimal())
          .isEqualTo(left.subtract(right));
      assertThat(one.compareWith(other)).isEqualTo(left.compareTo(right));
      assertThat(one.setToProduct(one, other).setToSum(one, one).toBigDecimal())
          .isEqualTo(left.multiply(right).multiply(BigDecimal.valueOf(2)));
    }
  }

  private BigDecimal number() {
    BigInteger digits =
        random.nextBoolean()
            ? new BigInteger(random.nextInt(70), random)
            : BigInteger.ONE.shiftLeft(random.nextInt(65));
    return new BigDecimal(
        random.nextBoolean() ? digits : digits.negate(),
        random.nextInt(4) == 0 ? random.nextInt(30) - 5 : 2);
  }
}
