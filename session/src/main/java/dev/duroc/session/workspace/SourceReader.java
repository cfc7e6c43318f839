package dev.duroc.session.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.diagnostic.Exceptions;
import dev.duroc.diagnostic.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.XmlStreamReader;

/** Reads scripts and queries. */
public final class SourceReader {
  private SourceReader() {}

  /** Reads UTF-8, or the encoding that a byte order mark indicates, and closes the stream. */
  public static Source read(String name, InputStream bytes) {
    try (Reader reader = XmlStreamReader.builder().setInputStream(bytes).setCharset(UTF_8).get()) {
      return new Source(name, IOUtils.toString(reader));
    } catch (IOException e) {
      throw Exceptions.explain(e);
    }
  }
}
