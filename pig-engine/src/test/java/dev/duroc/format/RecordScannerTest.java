package dev.duroc.format;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Strings;
import dev.duroc.algebra.CsvDialect;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileLocation;
import dev.duroc.algebra.RowRange;
import dev.duroc.algebra.SniffResult;
import dev.duroc.diagnostic.Span;
import dev.duroc.memory.MemoryBudget;
import dev.duroc.runtime.ExecutionContext;
import dev.duroc.runtime.QueryClock;
import dev.duroc.runtime.Workers;
import dev.duroc.storage.AccessControl;
import dev.duroc.storage.FileStores;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.InputFile;
import dev.duroc.value.SqlClock;
import dev.duroc.value.SqlTimeZone;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.joda.time.DateTimeZone;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** However a file is cut into ranges, they hold the records that it was written from. */
class RecordScannerTest {
  private static final List<String> LINE_BREAKS = List.of("\n", "\r\n", "\r");

  private final Random random = new Random(3);
  private ExecutionContext context;
  @TempDir Path directory;

  @BeforeEach
  void startRun() {
    Storage storage = new Storage(new FileStores(Map.of(), Map.of()), AccessControl.trusted());
    context =
        new ExecutionContext(
            storage,
            new QueryClock(DateTimeZone.UTC, SqlClock.now(SqlTimeZone.UTC)),
            new MemoryBudget(1 << 20, 1),
            directory,
            null,
            null,
            Workers.THREADS);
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

      assertThat(read(text, table(',', 3, true, true))).isEqualTo(rows);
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
    FileFormat csv = table(',', 2, true, false);

    assertThatThrownBy(() -> read("1,a\n2,\"b\n3,c\n", csv))
        .hasMessage(
            """
            error: the quotes at data.txt:2 do not pair up
              | a field that starts with `"` must end with one
              = close the field, and write each `"` inside it as `""`""");
  }

  @Test
  void theScannerFindsTheRowsThatTheLibraryDoes() throws IOException {
    for (int round = 0; round < 400; round++) {
      char delimiter = ",;\t|".charAt(round % 4);
      boolean quoted = round % 5 > 0;
      int width = 1 + random.nextInt(4);
      StringBuilder text = new StringBuilder(random.nextBoolean() ? "\uFEFF" : "");
      for (List<String> row : rows(round, () -> width, quoted ? "abé€ \",;\t|\n\r" : "abé€ \"")) {
        text.append(
            row.stream()
                .map(field -> quoted ? quoteAtRandom(field) : field)
                .collect(joining("" + delimiter)));
        text.append(LINE_BREAKS.get(random.nextInt(3)).repeat(1 + random.nextInt(10) / 9));
      }
      InputFile file =
          write(
              random.nextBoolean()
                  ? text.toString()
                  : text.toString().replaceFirst("[\r\n]+\\z", ""));
      FileFormat.Table format = table(delimiter, width, quoted, random.nextBoolean());
      List<List<String>> scanned = new ArrayList<>();
      for (FileRange range : ranges(file, format)) {
        scanned.addAll(drain(new RecordScanner(range, format, ScanSpec.UNLIMITED, context)));
      }
      FileRange whole = new FileRange(file, RowRange.PLAIN, 0, Long.MAX_VALUE);
      assertThat(scanned)
          .as("round %d", round)
          .isEqualTo(drain(new CommonsCsvSource(whole, format, context)));
    }
  }

  /** A quote needs no quotes round it, unless it comes first. */
  private String quoteAtRandom(String field) {
    return field.matches("([abé€ ][abé€ \"]*)?") && random.nextBoolean()
        ? field
        : '"' + field.replace("\"", "\"\"") + '"';
  }

  private static FileFormat.Table table(char delimiter, int width, boolean quoted, boolean header) {
    return new FileFormat.Table(
        CsvDialect.of(delimiter, quoted), width, header, false, false, SniffResult.NONE);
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
    return ranges(write(text), format).stream()
        .flatMap(
            range -> drain(new RecordScanner(range, format, ScanSpec.UNLIMITED, context)).stream())
        .map(row -> row.stream().map(Strings::nullToEmpty).toList())
        .toList();
  }

  private InputFile write(String text) throws IOException {
    Files.writeString(directory.resolve("data.txt"), text);
    return context
        .inputs()
        .list(new FileLocation(directory.toUri(), "data.txt", Span.NOWHERE))
        .get(0);
  }

  private List<FileRange> ranges(InputFile file, FileFormat format) {
    long rangeBytes = 1 + file.size() / (1 + random.nextInt(file.size() > 10_000 ? 2 : 100));
    return FileSplitter.of(
        List.of(FileRange.whole(file, RowRange.PLAIN)),
        format,
        rangeBytes,
        context,
        ranges ->
            ranges.stream()
                .map(range -> CsvSplitBoundaries.summarize(range, format, context))
                .toList());
  }

  private static List<List<String>> drain(RecordSource records) {
    try (records) {
      List<List<String>> rows = new ArrayList<>();
      while (records.next()) {
        rows.add(records.fields().toList());
      }
      return rows;
    }
  }
}
