package dev.duroc.format;

import dev.duroc.algebra.Framing;
import dev.duroc.records.Decoding;
import dev.duroc.storage.InputFile;
import java.io.IOException;
import java.io.Reader;
import java.io.Serializable;
import java.nio.charset.Charset;

/** The records of a file that start at an offset in {@code [start, end)}. */
public record FileRange(InputFile file, Framing framing, long start, long end)
    implements Serializable {
  /** The whole file's text, from where its rows or its header start. */
  Reader openText(ScanContext context) throws IOException {
    return Decoding.open(
        context.inputs().open(file, 0),
        Charset.forName(framing.encoding()).newDecoder(),
        framing.linesAbove());
  }
}
