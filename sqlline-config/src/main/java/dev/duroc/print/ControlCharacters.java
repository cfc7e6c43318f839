package dev.duroc.print;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.output.WriterOutputStream;

/**
 * Escapes control characters, so that data can neither break a table's layout nor control a
 * terminal.
 */
public final class ControlCharacters {
  private static final Pattern ANY = Pattern.compile("\\p{Cc}");
  private static final Pattern NOT_LAYOUT = Pattern.compile("(?!\r\n)[\\p{Cc}&&[^\t\n]]");

  private ControlCharacters() {}

  /** The text on one line, with every control character escaped. */
  public static String escaped(String text) {
    return escape(ANY, text);
  }

  /** Wraps a UTF-8 stream so that all control characters but tabs and line endings are escaped. */
  static OutputStream escapedIn(OutputStream terminal) {
    try {
      return WriterOutputStream.builder()
          .setWriter(new Escaper(terminal))
          .setCharset(UTF_8)
          .setWriteImmediately(true)
          .get();
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String escape(Pattern controls, String text) {
    return controls.matcher(text).replaceAll(c -> Matcher.quoteReplacement(escape(c.group())));
  }

  private static String escape(String control) {
    return switch (control) {
      case "\n" -> "\\n";
      case "\r" -> "\\r";
      case "\t" -> "\\t";
      default -> String.format(Locale.ROOT, "\\x%02x", control.codePointAt(0));
    };
  }

  private static final class Escaper extends Writer {
    private final OutputStream terminal;

    /** A carriage return at the end of a block, held back in case a line feed follows. */
    private String held = "";

    Escaper(OutputStream terminal) {
      this.terminal = terminal;
    }

    @Override
    public void write(char[] block, int from, int length) throws IOException {
      String text = held + new String(block, from, length);
      held = text.endsWith("\r") ? "\r" : "";
      String ready = text.substring(0, text.length() - held.length());
      terminal.write(escape(NOT_LAYOUT, ready).getBytes(UTF_8));
    }

    @Override
    public void flush() throws IOException {
      terminal.flush();
    }

    @Override
    public void close() throws IOException {
      flush();
    }
  }
}
