package dev.duroc.catalog.sniffer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.duroc.algebra.OptionSyntax;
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

/** A file of a table, and its encoding. */
public record TextFile(
    OptionSyntax options, String name, IOSupplier<InputStream> bytes, Charset charset) {
  /** How much of a file's start tells its dialect, in characters, unless its lines are long. */
  private static final int HEAD = 1 << 15;

  private static final int HEAD_LINES = 4;

  /**
   * A file in the encoding that the options give. Without one it is Unicode, or, if its first
   * {@code limit} characters are not, in the encoding that Excel saves in.
   */
  public static TextFile of(
      String name, IOSupplier<InputStream> bytes, ReadOptions options, long limit) {
    Optional<Charset> charset = options.get(ReadOption.ENCODING).map(Charset::forName);
    if (charset.isEmpty()) {
      try (InputStream stream = bytes.get()) {
        charset = TextDecoder.unicodeCharset(stream, Math.max(HEAD, limit));
      } catch (IOException e) {
        throw SnifferErrors.unreadable(name, e);
      }
    }
    TextFile file = new TextFile(options.syntax(), name, bytes, charset.orElse(UTF_8));
    return charset.isPresent() || file.startsWithNonAsciiText()
        ? file
        : new TextFile(file.options, name, bytes, TextDecoder.WINDOWS_1252);
  }

  /** If so, a bad byte further on is damage, which the scan reports, and no other encoding. */
  private boolean startsWithNonAsciiText() {
    String head = head(0);
    int first = CharMatcher.ascii().negate().indexIn(head);
    return first >= 0 && head.charAt(first) != '\uFFFD';
  }

  /** All the text. */
  public String read() {
    try (Reader text = open(0)) {
      return IOUtils.toString(text);
    } catch (IOException e) {
      throw SnifferErrors.unreadable(name, e);
    }
  }

  /** Whether it starts as JSON objects do. */
  public boolean looksLikeJson() {
    return Pattern.compile("\\s*(\\[\\s*)?\\{\\s*\"[^\"]*\"\\s*:").matcher(head(0)).lookingAt();
  }

  /** Bytes that are not text are replaced here, and reported with their line when they are read. */
  BufferedReader open(long linesToSkip) throws IOException {
    return TextDecoder.open(
        bytes.get(),
        charset
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE),
        linesToSkip);
  }

  /** The first lines after some, whole. */
  String head(long linesToSkip) {
    try (Reader reader = open(linesToSkip)) {
      StringBuilder text = new StringBuilder();
      char[] buffer = new char[HEAD];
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
        if (text.length() - end > CsvRecordReader.LONGEST_RECORD) {
          throw SnifferErrors.longLine(name);
        } else if (count == HEAD && lines >= HEAD_LINES) {
          return text.substring(0, end);
        }
      }
      return text.toString();
    } catch (IOException e) {
      throw SnifferErrors.unreadable(name, e);
    }
  }
}
