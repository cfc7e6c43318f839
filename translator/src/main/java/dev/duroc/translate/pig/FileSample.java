package dev.duroc.translate.pig;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.duroc.algebra.FileFormat;
import dev.duroc.catalog.DataDirectory;
import dev.duroc.catalog.Table;
import dev.duroc.translate.pig.expression.ForeignLetters;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * What the start of a table's first file has that Pig misreads, or compares unlike SQL.
 *
 * @param multilineHeader whether a cell of the header has a line break
 * @param emptyStrings the positions at which some row has {@code ""}
 * @param nulls the positions at which some row has no text at all
 * @param letters the letters outside ASCII at each position
 */
record FileSample(
    boolean multilineHeader,
    BitSet emptyStrings,
    BitSet nulls,
    SetMultimap<Integer, Character> letters) {
  private static final int SAMPLE_BYTES = 1 << 20;

  static FileSample of(Table table, FileFormat.Table format, GivenData data) {
    String text =
        format.dialect().quoted() ? sample(table, data) : sample(table, data).replace('"', '\'');
    SetMultimap<Integer, Character> letters = HashMultimap.create();
    BitSet emptyStrings = new BitSet();
    BitSet nulls = new BitSet();
    String delimiter = Pattern.quote(String.valueOf(format.dialect().delimiter()));
    Matcher field =
        Pattern.compile(
                "\\G((?:\"[^\"]*+\")++|[^\\r\\n"
                    + delimiter
                    + "]*+)("
                    + delimiter
                    + "|[\\r\\n]++|\\z)")
            .matcher(text);
    boolean inHeader = format.header();
    boolean multilineHeader = false;
    for (int position = 0; field.find() && field.start() < text.length(); ) {
      if (inHeader) {
        multilineHeader |= field.group(1).contains("\n");
      } else if (field.group(1).matches("(\"\")?")) {
        (field.group(1).isEmpty() ? nulls : emptyStrings).set(position);
      } else if (!CharMatcher.ascii().matchesAllOf(field.group(1))) {
        letters.putAll(position, ForeignLetters.in(field.group(1)));
      }
      boolean endsRow = field.group(2).matches("[\\r\\n]*");
      inHeader &= !endsRow;
      position = endsRow ? 0 : position + 1;
    }
    return new FileSample(multilineHeader, emptyStrings, nulls, letters);
  }

  private static String sample(Table table, GivenData data) {
    List<DataDirectory.Entry> files = data.filesOf(table.path());
    if (files.isEmpty()) {
      return "";
    }
    try (InputStream bytes = data.directory().open(files.get(0).name())) {
      return StringUtils.removeStart(new String(bytes.readNBytes(SAMPLE_BYTES), UTF_8), '\uFEFF');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
