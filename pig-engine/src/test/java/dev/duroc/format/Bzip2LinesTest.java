package dev.duroc.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.Test;

/** However a bzip2 file is cut, its ranges hold all its text once, in whole lines. */
class Bzip2LinesTest {
  private final Random random = new Random(5);

  @Test
  void blocksStartAtAnyBit() throws IOException {
    String text = text(400_000, List.of("a", "b", "é", "€", "\r\n", "\n"));
    byte[] file = compress(text.getBytes(UTF_8));
    List<String> ranges = ranges(file, file.length / 20);
    assertThat(ranges).hasSizeGreaterThan(5);
    assertThat(String.join("", ranges)).isEqualTo(text);
  }

  @Test
  void streamsMayEndInsideALineOrACharacter() throws IOException {
    for (int round = 0; round < 60; round++) {
      String text = text(random.nextInt(40), List.of("aaaa", "€", "€", "\r", "\r\n"));
      byte[] plain = text.getBytes(UTF_8);
      ByteArrayOutputStream file = new ByteArrayOutputStream();
      file.write(compress(new byte[0]));
      for (int from = 0, to; from < plain.length; from = to) {
        to = Math.min(plain.length, from + random.nextInt(12));
        file.write(compress(Arrays.copyOfRange(plain, from, to)));
      }
      List<String> ranges = ranges(file.toByteArray(), 10 + random.nextInt(100));
      assertThat(String.join("", ranges)).isEqualTo(text);
      assertThat(ranges.subList(0, Math.max(0, ranges.size() - 1)))
          .allMatch(range -> range.endsWith("\n"));
    }
  }

  /** A block lists the bytes that it uses, and these make that list spell the mark. */
  @Test
  void aBlockMayHoldTheMarkThatOpensOne() throws IOException {
    StringBuilder used = new StringBuilder();
    for (int bit = 0; bit < 48; bit++) {
      used.append(((0x314159265359L >> (47 - bit)) & 1) == 1 ? Character.toString('0' + bit) : "");
    }
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    for (int i = 0; i < 3; i++) {
      file.write(compress((used + "\n").getBytes(UTF_8)));
    }
    for (int step = 7; step < file.size(); step += 5) {
      assertThat(String.join("", ranges(file.toByteArray(), step)))
          .isEqualTo((used + "\n").repeat(3));
    }
  }

  @Test
  void damageIsNeverPassedOver() throws IOException {
    ByteArrayOutputStream streams = new ByteArrayOutputStream();
    for (int i = 0; i < 4; i++) {
      streams.write(compress(("line " + i + "\n").getBytes(UTF_8)));
    }
    int third = streams.size() / 2;
    for (int at = third + 4; at < third + 14; at++) {
      byte[] file = streams.toByteArray();
      file[at] = (byte) (file[at] ^ 16);
      assertThatIOException()
          .isThrownBy(() -> ranges(file, third))
          .withMessageContaining("damaged");
    }
    assertThatIOException()
        .isThrownBy(() -> ranges(Arrays.copyOf(streams.toByteArray(), third + 25), third))
        .withMessageContaining("cut short");
    assertThatIOException()
        .isThrownBy(() -> ranges("plain text\n".getBytes(UTF_8), 5))
        .withMessage("it is not in the bzip2 format");
  }

  private String text(int length, List<String> alphabet) {
    return random.ints(length, 0, alphabet.size()).mapToObj(alphabet::get).collect(joining());
  }

  private static byte[] compress(byte[] text) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (OutputStream compressor = new BZip2CompressorOutputStream(file, 1)) {
      compressor.write(text);
    }
    return file.toByteArray();
  }

  /** The text of each range that has any. */
  private static List<String> ranges(byte[] file, int step) throws IOException {
    List<String> ranges = new ArrayList<>();
    for (int start = 0; start < file.length; start += step) {
      InputStream stored = new ByteArrayInputStream(file, start, file.length);
      ranges.add(new String(new Bzip2Lines(stored, start, start + step).readAllBytes(), UTF_8));
    }
    ranges.removeIf(String::isEmpty);
    return ranges;
  }
}
