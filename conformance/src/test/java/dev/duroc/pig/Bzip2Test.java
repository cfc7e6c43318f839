package dev.duroc.pig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.cli.Outcome;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A bzip2 file that is large enough for tasks to share. */
class Bzip2Test {
  @TempDir Path directory;

  @Test
  void tasksShareItAndMessagesCountItsLines() throws IOException {
    write("big.tsv.bz2", "id\tnoise\r\n", "1\t€%s\r\n", "oops\tlast\r\n");
    Outcome outcome =
        run(
            """
            a = LOAD 'big.tsv.bz2' AS (id:int, noise:chararray);
            b = FOREACH a GENERATE id, SUBSTRING(UniqueID(), 0, 1) AS task;
            c = FOREACH (GROUP b ALL) GENERATE COUNT_STAR(b), SUM(b.id), (MAX(b.task) > '0' ? 'shared' : 'alone');
            DUMP c;
            """);
    assertThat(outcome.out()).endsWith("\n60002\t60000\tshared\n");
    assertThat(outcome.errors()).contains("big.tsv.bz2:60002");
  }

  @Test
  void quotesMayHoldLineBreaks() throws IOException {
    write("poems.csv.bz2", "id,poem\n", "1,\"%s\n7,x\"\n", "2,last\n");
    assertThat(run("SET tables.quote.delim '\"'; SELECT COUNT(*) AS n, SUM(id) AS ids FROM poems"))
        .isEqualTo(new Outcome(0, "n\tids\n60001\t60002\n", ""));
  }

  /** Writes 60,000 rows, in about 3.5 MB of streams. */
  private void write(String name, String first, String row, String last) throws IOException {
    Random random = new Random(1);
    StringBuilder rows = new StringBuilder();
    for (int i = 0; i < 2000; i++) {
      rows.append(row.formatted(new BigInteger(470, random).toString(36)));
    }
    byte[] stream = compress(rows.toString());
    try (OutputStream file = Files.newOutputStream(directory.resolve(name))) {
      file.write(compress(first));
      for (int i = 0; i < 30; i++) {
        file.write(stream);
      }
      file.write(compress(last));
    }
  }

  private static byte[] compress(String text) throws IOException {
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    try (OutputStream compressor = new BZip2CompressorOutputStream(stream, 1)) {
      compressor.write(text.getBytes(UTF_8));
    }
    return stream.toByteArray();
  }

  private Outcome run(String script) {
    return Outcome.of(directory, "run", "--format", "tsv", "-e", script);
  }
}
