package dev.duroc.storage;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Span;
import java.io.Serializable;
import java.net.URI;

/**
 * One file that a scan reads.
 *
 * @param name what messages call it: its path as the user would write it
 * @param size its length in bytes, as stored
 * @param splittable false for a compressed file, which can be read only from its start
 * @param span where the user asked for it
 * @param blocks where its bytes are kept, in order; a local file has none
 */
public record InputFile(
    URI uri, String name, long size, boolean splittable, Span span, ImmutableList<FileBlock> blocks)
    implements Serializable {
  public InputFile(URI uri, String name, long size, boolean splittable, Span span) {
    this(uri, name, size, splittable, span, ImmutableList.of());
  }

  /** The same file for a task that reads {@code [start, end)}, and so needs no other blocks. */
  public InputFile withBlocksIn(long start, long end) {
    ImmutableList<FileBlock> kept =
        blocks.stream().filter(block -> block.overlap(start, end) > 0).collect(toImmutableList());
    return new InputFile(uri, name, size, splittable, span, kept);
  }

  /** Whether it is compressed in blocks, each of which can be read without those before it. */
  public boolean isBzip2() {
    return !splittable && Compression.of(FilePath.of(uri)) == Compression.BZIP2;
  }

  /** The same file, to be read from any offset and not decompressed. */
  public InputFile asStored() {
    return new InputFile(uri, name, size, /* splittable= */ true, span, blocks);
  }

  public String baseName() {
    return FilePath.of(uri).name();
  }

  /** The whole path as Hadoop spells it, which escapes nothing. */
  public String fullName() {
    return uri.getScheme()
        + ":"
        + (uri.getAuthority() == null ? "" : "//" + uri.getAuthority())
        + uri.getPath();
  }
}
