package dev.duroc.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lays out fields that a library has read as the byte scanner would have found them. */
final class FieldPacker {
  final FieldOffsets encoder = new FieldOffsets();
  private final byte[] nullText;
  private int length;

  FieldPacker(String nullText) {
    this.nullText = nullText.getBytes(UTF_8);
  }

  void pack(List<@Nullable String> values) {
    encoder.count = 0;
    encoder.hasQuotes = true;
    length = 0;
    for (String value : values) {
      byte[] content = value == null ? nullText : value.getBytes(UTF_8);
      if (length + content.length + 3 + Long.BYTES > encoder.bytes.length) {
        encoder.bytes =
            Arrays.copyOf(encoder.bytes, 2 * (length + content.length + 3 + Long.BYTES));
      }
      encoder.reserveWord();
      quoteIf(value != null);
      encoder.contentStarts[encoder.count] = length;
      System.arraycopy(content, 0, encoder.bytes, length, content.length);
      length += content.length;
      encoder.contentEnds[encoder.count] = length;
      quoteIf(value != null);
      encoder.ends[encoder.count++] = length;
      encoder.bytes[length++] = ',';
    }
  }

  private void quoteIf(boolean quoted) {
    if (quoted) {
      encoder.bytes[length++] = '"';
    }
  }
}
