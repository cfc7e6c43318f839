package dev.duroc.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.Optional;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;

/** Decodes the bytes of a file into text. */
public final class TextDecoder {
  public static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

  private TextDecoder() {}

  /**
   * Returns the encoding that a byte order mark specifies. Without a mark, returns UTF-8, or empty
   * if the first {@code limit} characters are not valid UTF-8.
   */
  public static Optional<Charset> unicodeCharset(InputStream bytes, long limit) throws IOException {
    BOMInputStream marked =
        BOMInputStream.builder()
            .setInputStream(bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    if (marked.hasBOM()) {
      return Optional.of(Charset.forName(marked.getBOMCharsetName()));
    }
    try {
      IOUtils.skip(new InputStreamReader(marked, UTF_8.newDecoder()), limit);
      return Optional.of(UTF_8);
    } catch (CharacterCodingException notUtf8) {
      return Optional.empty();
    }
  }

  /** Opens the text, skipping any byte order mark and the given number of lines. */
  public static BufferedReader open(InputStream bytes, CharsetDecoder decoder, long linesToSkip)
      throws IOException {
    BufferedReader text = new BufferedReader(new InputStreamReader(bytes, decoder));
    try {
      text.mark(1);
      if (text.read() != ByteOrderMark.UTF_BOM) {
        text.reset();
      }
      for (long line = 0; line < linesToSkip && text.readLine() != null; ) {
        line++;
      }
      return text;
    } catch (IOException e) {
      text.close();
      throw e;
    }
  }
}
