package dev.duroc.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class TextWriterTest {
  @Test
  void numbersAreSpeltAsJavaSpellsThem() {
    Random random = new Random(11);
    TextWriter writer = new TextWriter();
    for (int i = 0; i < 300_000; i++) {
      long integer = random.nextLong() >> random.nextInt(64);
      double real = (double) integer / Math.pow(10, random.nextInt(7));
      writer.clear();
      writer.writeLong(integer);
      writer.putByte(' ');
      writer.writeDouble(real);

      assertThat(writer.slice().toString()).isEqualTo(integer + " " + real);
    }
  }
}
