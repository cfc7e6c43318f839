package dev.duroc.catalog.sniffer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.duroc.algebra.OptionSyntax;
import dev.duroc.diagnostic.Cancellation;
import dev.duroc.records.CsvRecordReader;
import dev.duroc.records.TextDecoder;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.ProxyInputStream;

/** A file of a table, and its encoding. */
public record TextFile(
    OptionSyntax options, String name, IOSupplier<InputStream> bytes, Charset charset) {
  /**
   * The number of characters read from the start of a file to detect its dialect, unless its lines
   * are long.
   */
  private static final int HEAD_CHARS = 1 << 15;

  private static final int HEAD_LINES = 4;

  /**
   * Creates a file with the encoding that the options specify. The default is Unicode or, if the
   * first {@code limit} characters are not valid Unicode, the encoding in which Excel saves.
   */
  public static TextFile of(
      String name, IOSupplier<InputStream> bytes, ReadOptions options, long limit) {
    Optional<Charset> charset = options.get(ReadOption.ENCODING).map(Charset::forName);
    if (charset.isEmpty()) {
      try (InputStream stream = cancellable(bytes.get())) {
        charset = TextDecoder.unicodeCharset(stream, Math.max(HEAD_CHARS, limit));
      } catch (IOException e) {
        throw SnifferErrors.unreadable(name, e);
      }
    }
    TextFile file = new TextFile(options.syntax(), name, bytes, charset.orElse(UTF_8));
    return charset.isPresent() || file.startsWithNonAsciiText()
        ? file
        : new TextFile(file.options, name, bytes, TextDecoder.WINDOWS_1252);
  }

  /**
   * Whether the first non-ASCII character is valid. If so, a later invalid byte is corruption,
   * which the scan reports, rather than a sign of another encoding.
   */
  private boolean startsWithNonAsciiText() {
    String head = head(0);
    int first = CharMatcher.ascii().negate().indexIn(head);
    return first >= 0 && head.charAt(first) != '\uFFFD';
  }

  /** Reads the whole file as text. */
  public String read() {
    try (Reader text = open(0)) {
      return IOUtils.toString(text);
    } catch (IOException e) {
      throw SnifferErrors.unreadable(name, e);
    }
  }

  /** Whether the file starts like a sequence or an array of JSON objects. */
  public boolean looksLikeJson() {
    return Pattern.compile("\\s*(\\[\\s*)?\\{\\s*\"[^\"]*\"\\s*:").matcher(head(0)).lookingAt();
  }

  /**
   * Opens the file as text. Undecodable bytes are replaced here; the scan reports them with their
   * line.
   */
  BufferedReader open(long linesToSkip) throws IOException {
    return TextDecoder.open(
        cancellable(bytes.get()),
        charset
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE),
        linesToSkip);
  }

  private static InputStream cancellable(InputStream stream) {
    return new ProxyInputStream(stream) {
      @Override
      protected void beforeRead(int count) {
        Cancellation.check();
      }
    };
  }

  /** Returns the first complete lines that follow the skipped ones. */
  String head(long linesToSkip) {
    try (Reader reader = open(linesToSkip)) {
      StringBuilder text = new StringBuilder();
      char[] buffer = new char[HEAD_CHARS];
      int lines = 0;
      int end = 0;
      for (int count; (count = IOUtils.read(reader, buffer)) > 0; ) {
        for (int i = 0; i < count; i++) {
          if (buffer[i] == '\n' || buffer[i] == '\r') {
            lines++;
            end = text.length() + i + 1;
          }
        }
        text.append(buffer, 0, count);
        if (text.length() - end > CsvRecordReader.MAX_RECORD_LENGTH) {
          throw SnifferErrors.longLine(name);
        } else if (count == HEAD_CHARS && lines >= HEAD_LINES) {
          return text.substring(0, end);
        }
      }
      return text.toString();
    } catch (IOException e) {
      throw SnifferErrors.unreadable(name, e);
    }
  }
}
