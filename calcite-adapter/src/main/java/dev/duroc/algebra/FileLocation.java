package dev.duroc.algebra;

import dev.duroc.diagnostic.Span;
import java.io.Serializable;
import java.net.URI;
import java.util.Map;

/**
 * A file location as the user wrote it: a path or URI, a glob, or a comma-separated list of those.
 *
 * @param base the URI of the directory against which a relative path is resolved
 * @param span where the user wrote the location
 * @param ofTable whether {@code **} is any depth of folders, and stray files are skipped; Pig's
 *     LOAD does neither
 * @param plannedVersions the version of each file from which the plan inferred its columns; empty
 *     if planning read no file
 */
public record FileLocation(
    URI base, String path, Span span, boolean ofTable, Map<URI, FileVersion> plannedVersions)
    implements Serializable {
  public FileLocation(URI base, String path, Span span) {
    this(base, path, span, false, Map.of());
  }

  public static FileLocation ofTable(URI base, String path, Span span) {
    return new FileLocation(base, path, span, true, Map.of());
  }

  public FileLocation withPlannedVersions(Map<URI, FileVersion> versions) {
    return new FileLocation(base, path, span, ofTable, versions);
  }

  @Override
  public String toString() {
    return path;
  }
}
