package dev.duroc.pig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import dev.duroc.cli.Outcome;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyCompressorOutputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.util.ReflectionUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compressed files of several members, as {@code cat} and {@code hadoop fs -getmerge} make. */
class CompressedFilesTest {
  @TempDir Path data;

  @ParameterizedTest
  @ValueSource(strings = {"gz", "deflate", "bz2", "zst", "lz4", "sz"})
  void everyMemberIsRead(String extension) throws IOException {
    assertThat(dump(extension, member(extension, "1\n"), member(extension, "2\n")))
        .isEqualTo(new Outcome(0, "(1)\n(2)\n", ""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "deflate", "bz2", "zst", "lz4", "sz"})
  void aLaterMemberThatIsDamagedOrCutIsAnError(String extension) throws IOException {
    byte[] first = member(extension, "1\n");
    byte[] second = member(extension, "2\n");
    byte[] damaged = second.clone();
    damaged[0] ^= (byte) 0xD5;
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

  @ParameterizedTest
  @ValueSource(classes = {SnappyCodec.class, Lz4Codec.class})
  void hadoopsFramingIsReadAndWritten(Class<? extends CompressionCodec> type) throws IOException {
    CompressionCodec hadoop = ReflectionUtils.newInstance(type, new Configuration());
    String rows = IntStream.range(0, 200_000).mapToObj(row -> row + "\n").collect(joining());
    String extension = hadoop.getDefaultExtension();
    try (OutputStream file =
        hadoop.createOutputStream(Files.newOutputStream(data.resolve("in" + extension)))) {
      file.write(rows.getBytes(UTF_8));
    }

    String script =
        "SET output.compression.enabled true; SET output.compression.codec %s; a = LOAD 'in%s'; STORE a INTO 'out';";
    assertThat(Outcome.of(data, "-e", script.formatted(type.getName(), extension)))
        .isEqualTo(new Outcome(0, "", ""));
    try (InputStream file =
        hadoop.createInputStream(
            Files.newInputStream(data.resolve("out/part-m-00000" + extension)))) {
      assertThat(file).hasContent(rows);
    }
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
          case "zst" -> new ZstdCompressorOutputStream(bytes);
          case "lz4" -> new FramedLZ4CompressorOutputStream(bytes);
          case "sz" -> new FramedSnappyCompressorOutputStream(bytes);
          default -> new DeflaterOutputStream(bytes);
        }) {
      compressed.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}
