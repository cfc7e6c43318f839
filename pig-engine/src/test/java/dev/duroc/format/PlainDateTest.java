package dev.duroc.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PlainDateTest {
  @Test
  void aDateIsReadRightlyOrLeftToTheParser() {
    Random random = new Random(9);
    for (LocalDate day = LocalDate.of(1900, 1, 1); day.getYear() < 2100; day = day.plusDays(1)) {
      byte[] text = day.toString().getBytes(UTF_8);
      assertThat(FastDateParser.epochDay(text, 0, text.length)).isEqualTo(day.toEpochDay());

      text[random.nextInt(text.length)] =
          (byte) (random.nextBoolean() ? random.nextInt() : '+' + random.nextInt(20));
      assertThat(FastDateParser.epochDay(text, 0, text.length))
          .isIn(FastDateParser.NOT_PLAIN, parse(new String(text, UTF_8)));
    }
  }

  private static long parse(String text) {
    try {
      return LocalDate.parse(text).toEpochDay();
    } catch (DateTimeParseException e) {
      return FastDateParser.NOT_PLAIN;
    }
  }
}
