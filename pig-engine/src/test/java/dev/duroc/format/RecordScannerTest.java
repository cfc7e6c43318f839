package dev.duroc.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.Location;
import dev.duroc.diagnostic.Span;
import dev.duroc.memory.MemoryBudget;
import dev.duroc.runtime.RunContext;
import dev.duroc.storage.Gate;
import dev.duroc.storage.InputFile;
import dev.duroc.storage.Storage;
import dev.duroc.storage.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.joda.time.DateTimeZone;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** However a file is cut into ranges, they hold the records that it was written from. */
class RecordScannerTest {
  private static final List<String> LINE_BREAKS = List.of("\n", "\r\n", "\r");

  private final Random random = new Random(3);
  private RunContext context;
  @TempDir Path directory;

  @BeforeEach
  void startRun() {
    Storage storage = new Storage(new Stores(Map.of(), Map.of()), Gate.trusted());
    context =
        new RunContext(storage, DateTimeZone.UTC, new MemoryBudget(1 << 20, 1), directory, null);
  }

  @Test
  void pigStorageCutsAtEveryDelimiter() throws IOException {
    for (int round = 0; round < 200; round++) {
      List<List<String>> rows = rows(round, () -> 1 + random.nextInt(40), "ab\"é ");
      String lineBreak = LINE_BREAKS.get(round % 3);
      String text = rows.stream().map(row -> String.join(",", row) + lineBreak).collect(joining());

      assertThat(read(text, new FileFormat.PigStorage((byte) ','))).isEqualTo(rows);
    }
  }

  @Test
  void quotedFieldsHoldDelimitersQuotesAndLineBreaks() throws IOException {
    for (int round = 0; round < 200; round++) {
      List<List<String>> rows = rows(round, () -> 3, "abcdefé,\"\n\r");
      String lineBreak = LINE_BREAKS.get(round % 3);
      String text =
          rows.stream()
              .map(row -> row.stream().map(RecordScannerTest::quote).collect(joining(",")))
              .collect(
                  joining(
                      lineBreak, "\uFEFF\nx,y,\"z\"" + lineBreak, round % 2 == 0 ? "" : "\n\n"));

      assertThat(read(text, new FileFormat.Table((byte) ',', 3, true, true, false)))
          .isEqualTo(rows);
    }
  }

  @Test
  void aLineMayBeLongerThanTheBuffer() throws IOException {
    String line = "x".repeat(3 << 20);

    assertThat(read("a\n" + line + "\nb", new FileFormat.Lines()))
        .containsExactly(List.of("a"), List.of(line), List.of("b"));
  }

  @Test
  void anUnclosedQuoteIsAnErrorThatNamesItsLine() {
    FileFormat csv = new FileFormat.Table((byte) ',', 2, true, false, false);

    assertThatThrownBy(() -> read("1,a\n2,\"b\n3,c\n", csv))
        .hasMessage(
            """
            error: the quotes at data.txt:2 do not pair up
              | a field that starts with `"` must end with one
              = close the field, and write each `"` inside it as `""`""");
  }

  private static String quote(String field) {
    return field.matches("[a-fé]*") ? field : '"' + field.replace("\"", "\"\"") + '"';
  }

  /** Mostly a few rows, and now and then more than the buffer holds. */
  private List<List<String>> rows(int round, Supplier<Integer> width, String alphabet) {
    Supplier<String> field =
        () ->
            random
                .ints(random.nextInt(12), 0, alphabet.length())
                .mapToObj(i -> alphabet.substring(i, i + 1))
                .collect(joining());
    return Stream.generate(() -> Stream.generate(field).limit(width.get()).toList())
        .limit(round < 3 ? 20_000 : random.nextInt(20))
        .toList();
  }

  private List<List<String>> read(String text, FileFormat format) throws IOException {
    Files.writeString(directory.resolve("data.txt"), text);
    InputFile file =
        context.inputs().list(new Location(directory.toUri(), "data.txt", Span.NOWHERE)).get(0);
    List<List<String>> rows = new ArrayList<>();
    long rangeBytes = 1 + file.size() / (1 + random.nextInt(text.length() > 10_000 ? 2 : 100));
    for (FileRange range : FileRanges.of(file, format, rangeBytes, context)) {
      try (RecordScanner records = new RecordScanner(range, format, ScanSpec.UNLIMITED, context)) {
        while (records.next()) {
          Fields fields = records.fields;
          rows.add(
              IntStream.range(0, fields.count)
                  .mapToObj(
                      i ->
                          new String(
                              records.bytes(),
                              fields.start(i),
                              fields.end(i) - fields.start(i),
                              UTF_8))
                  .toList());
        }
      }
    }
    return rows;
  }
}
