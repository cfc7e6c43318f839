package dev.duroc.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Packs the fields that a library has parsed into the layout that the byte scanner produces. */
final class FieldPacker {
  final FieldOffsets fields = new FieldOffsets();
  private final byte[] nullText;
  private int length;

  FieldPacker(String nullText) {
    this.nullText = nullText.getBytes(UTF_8);
  }

  void pack(List<@Nullable String> values) {
    fields.count = 0;
    fields.hasQuotes = true;
    length = 0;
    for (String value : values) {
      byte[] content = value == null ? nullText : value.getBytes(UTF_8);
      if (length + content.length + 3 + Long.BYTES > fields.bytes.length) {
        fields.bytes = Arrays.copyOf(fields.bytes, 2 * (length + content.length + 3 + Long.BYTES));
      }
      fields.reserveWord();
      quoteIf(value != null);
      fields.contentStarts[fields.count] = length;
      System.arraycopy(content, 0, fields.bytes, length, content.length);
      length += content.length;
      fields.contentEnds[fields.count] = length;
      quoteIf(value != null);
      fields.ends[fields.count++] = length;
      fields.bytes[length++] = ',';
    }
  }

  private void quoteIf(boolean quoted) {
    if (quoted) {
      fields.bytes[length++] = '"';
    }
  }
}
