package dev.duroc.storage;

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
 */
public record InputFile(URI uri, String name, long size, boolean splittable, Span span)
    implements Serializable {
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
