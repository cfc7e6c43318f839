package dev.duroc.algebra;

import dev.duroc.diagnostic.Span;
import java.io.Serializable;
import java.net.URI;

/**
 * Files as a user named them: a path or URI, a glob, or a list of those with commas between.
 *
 * @param base the URI of the directory that a relative path starts from
 * @param span where the user wrote it
 */
public record Location(URI base, String path, Span span) implements Serializable {
  @Override
  public String toString() {
    return path;
  }
}
