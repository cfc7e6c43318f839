package dev.duroc.format;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.Framing;
import dev.duroc.records.Decoding;
import dev.duroc.storage.FileBlock;
import dev.duroc.storage.InputFile;
import java.io.IOException;
import java.io.Reader;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.Comparator;
import java.util.List;

/** The records of a file that start at an offset in {@code [start, end)}. */
public record FileRange(InputFile file, Framing framing, long start, long end)
    implements Serializable {
  /** The hosts that hold most of its bytes, where it is best read. A local file has none. */
  public List<String> hosts() {
    return file.blocks().stream()
        .max(Comparator.comparingLong(block -> block.overlap(start, end)))
        .map(FileBlock::hosts)
        .orElse(ImmutableList.of());
  }

  /** The whole file's text, from where its rows or its header start. */
  Reader openText(ScanContext context) throws IOException {
    return Decoding.open(
        context.inputs().open(file, 0),
        Charset.forName(framing.encoding()).newDecoder(),
        framing.linesAbove());
  }
}
