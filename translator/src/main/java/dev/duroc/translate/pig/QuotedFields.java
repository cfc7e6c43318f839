package dev.duroc.translate.pig;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.algebra.FileFormat;
import dev.duroc.catalog.DataDirectory;
import dev.duroc.catalog.Table;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * What the start of a table's first file has in quotes that Pig's CSV loader misreads.
 *
 * @param multilineHeader whether a cell of the header has a line break
 * @param emptyStrings the positions at which some row has {@code ""}
 * @param nulls the positions at which some row has no text at all
 */
record QuotedFields(boolean multilineHeader, BitSet emptyStrings, BitSet nulls) {
  private static final int SAMPLE_BYTES = 1 << 20;

  static QuotedFields of(Table table, FileFormat.Table format, GivenData data) {
    String text = format.dialect().quoted() ? sample(table, data) : "";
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
      }
      boolean endsRow = field.group(2).matches("[\\r\\n]*");
      inHeader &= !endsRow;
      position = endsRow ? 0 : position + 1;
    }
    return new QuotedFields(multilineHeader, emptyStrings, nulls);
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
