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
 * @param plannedVersions the version of each file from which the plan inferred its columns; empty
 *     if planning read no file
 */
public record FileLocation(URI base, String path, Span span, Map<URI, FileVersion> plannedVersions)
    implements Serializable {
  public FileLocation(URI base, String path, Span span) {
    this(base, path, span, Map.of());
  }

  public FileLocation withPlannedVersions(Map<URI, FileVersion> versions) {
    return new FileLocation(base, path, span, versions);
  }

  @Override
  public String toString() {
    return path;
  }
}
