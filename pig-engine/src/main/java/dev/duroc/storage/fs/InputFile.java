package dev.duroc.storage.fs;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.algebra.FileVersion;
import dev.duroc.diagnostic.Span;
import java.io.Serializable;
import java.net.URI;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * One file that a scan reads.
 *
 * @param name its name in messages: the path as the user would write it
 * @param size its length in bytes, as stored
 * @param splittable false for a compressed file, which can be read only from its start
 * @param span the position in the source that refers to it
 * @param blocks its block locations, in order; a local file has none
 * @param version the only version that may be read, or null to read whatever is there
 */
public record InputFile(
    URI uri,
    String name,
    long size,
    boolean splittable,
    Span span,
    ImmutableList<FileBlock> blocks,
    @Nullable FileVersion version)
    implements Serializable {
  public InputFile(URI uri, String name, long size, boolean splittable, Span span) {
    this(uri, name, size, splittable, span, ImmutableList.of(), null);
  }

  public InputFile withVersion(@Nullable FileVersion wanted) {
    return new InputFile(
        uri, name, wanted == null ? size : wanted.size(), splittable, span, blocks, wanted);
  }

  /**
   * Returns this file with only the blocks that a task needs in order to read {@code [start, end)}.
   */
  public InputFile withBlocksIn(long start, long end) {
    int last = Math.min(blocks.size(), blocksBefore(end - 1) + 1);
    ImmutableList<FileBlock> kept = blocks.subList(blocksBefore(start), last);
    return new InputFile(uri, name, size, splittable, span, kept, version);
  }

  private int blocksBefore(long offset) {
    int found = Collections.binarySearch(Lists.transform(blocks, FileBlock::end), offset);
    return found >= 0 ? found + 1 : -found - 1;
  }

  /** Whether the file is compressed with bzip2, whose blocks can be decompressed independently. */
  public boolean isBzip2() {
    return !splittable && CompressionCodec.of(FilePath.of(uri)) == CompressionCodec.BZIP2;
  }

  /** Returns this file as raw bytes, to be read from any offset without decompression. */
  public InputFile asStored() {
    return new InputFile(uri, name, size, /* splittable= */ true, span, blocks, version);
  }

  public String baseName() {
    return FilePath.of(uri).name();
  }

  /** The full path as Hadoop writes it, with no escaping. */
  public String fullName() {
    return uri.getScheme()
        + ":"
        + (uri.getAuthority() == null ? "" : "//" + uri.getAuthority())
        + uri.getPath();
  }
}
