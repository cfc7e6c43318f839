package dev.duroc.pig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import dev.duroc.cli.Outcome;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compressed files of several members, as {@code cat} and {@code hadoop fs -getmerge} make. */
class CompressedFilesTest {
  @TempDir Path data;

  @ParameterizedTest
  @ValueSource(strings = {"gz", "deflate", "bz2"})
  void everyMemberIsRead(String extension) throws IOException {
    assertThat(dump(extension, member(extension, "1\n"), member(extension, "2\n")))
        .isEqualTo(new Outcome(0, "(1)\n(2)\n", ""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "deflate", "bz2"})
  void aLaterMemberThatIsDamagedOrCutIsAnError(String extension) throws IOException {
    byte[] first = member(extension, "1\n");
    byte[] second = member(extension, "2\n");
    byte[] damaged = second.clone();
    damaged[0] ^= 0x55;
    assertFails(dump(extension, first, damaged), extension);
    for (int length : new int[] {1, 3, second.length - 2}) {
      assertFails(dump(extension, first, Arrays.copyOf(second, length)), extension);
    }
  }

  @Test
  void zerosMayFollowTheLastMemberOfAGzipFile() throws IOException {
    byte[] member = member("gz", "1\n");
    assertThat(dump("gz", member, new byte[512])).isEqualTo(new Outcome(0, "(1)\n", ""));
    assertFails(dump("gz", member, new byte[512], member), "gz");
  }

  private static void assertFails(Outcome outcome, String extension) {
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.errors()).startsWith("error: ").contains("`rows." + extension + "`");
  }

  private Outcome dump(String extension, byte[]... members) throws IOException {
    Files.write(data.resolve("rows." + extension), Bytes.concat(members));
    return Outcome.of(data, "run", "-e", "a = LOAD 'rows." + extension + "'; DUMP a;");
  }

  private static byte[] member(String extension, String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream compressed =
        switch (extension) {
          case "gz" -> new GZIPOutputStream(bytes);
          case "bz2" -> new BZip2CompressorOutputStream(bytes);
          default -> new DeflaterOutputStream(bytes);
        }) {
      compressed.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}
