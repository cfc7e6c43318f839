package dev.duroc.records;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.glaforge.i18n.io.CharsetToolkit;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import org.apache.commons.io.ByteOrderMark;

/** Turns the bytes of a file into text. */
public final class Decoding {
  public static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

  private static final int BLOCK = 1 << 16;

  /** The detector starts no character in this many bytes at the end of a block. */
  private static final int UNSEEN = 6;

  private Decoding() {}

  /**
   * What the detector makes of about the first {@code limit} bytes: UTF-8, UTF-16 or Windows-1252.
   * It is shown one block after another for as long as they are ASCII, which tells nothing.
   */
  public static Charset detect(InputStream bytes, long limit) throws IOException {
    byte[] block = new byte[BLOCK + UNSEEN];
    CharsetToolkit detector = new CharsetToolkit(block, WINDOWS_1252);
    detector.setEnforce8Bit(false);
    int filled = bytes.readNBytes(block, 0, block.length);
    for (long seen = 0; filled > 0 && seen < limit; seen += BLOCK) {
      Arrays.fill(block, filled, block.length, (byte) 0);
      Charset charset = detector.guessEncoding();
      if (!charset.equals(US_ASCII)) {
        return charset;
      }
      int unseen = Math.max(0, filled - BLOCK);
      System.arraycopy(block, BLOCK, block, 0, unseen);
      filled = unseen + bytes.readNBytes(block, unseen, block.length - unseen);
    }
    return UTF_8;
  }

  /** The text after any byte order mark and some lines. */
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
