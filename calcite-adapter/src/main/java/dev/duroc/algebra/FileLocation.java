package dev.duroc.algebra;

import dev.duroc.diagnostic.Span;
import java.io.Serializable;
import java.net.URI;
import java.util.Map;

/**
 * Files as a user named them: a path or URI, a glob, or a list of those with commas between.
 *
 * @param base the URI of the directory that a relative path starts from
 * @param span where the user wrote it
 * @param planned the version of each file from which the plan took its columns; empty if it looked
 *     into none
 */
public record FileLocation(URI base, String path, Span span, Map<URI, FileVersion> planned)
    implements Serializable {
  public FileLocation(URI base, String path, Span span) {
    this(base, path, span, Map.of());
  }

  public FileLocation plannedFrom(Map<URI, FileVersion> versions) {
    return new FileLocation(base, path, span, versions);
  }

  @Override
  public String toString() {
    return path;
  }
}
