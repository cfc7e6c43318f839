package dev.duroc.storage.fs;

import dev.duroc.algebra.FileLocation;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** The files that a run may read. Safe to use from several threads. */
public interface InputFiles {
  /**
   * The files that a location names, in a fixed order: globs expanded, directories read to any
   * depth, and names that start with {@code _} or {@code .} left out.
   *
   * @throws DurocException if it names nothing, or something that the session may not read
   */
  List<InputFile> list(FileLocation location);

  /** Opens a listed file at {@code offset}, and decompresses it if it is compressed. */
  InputStream open(InputFile file, long offset) throws IOException;

  /** Whether only this process can read a listed file as it is, so that others must be sent it. */
  default boolean isPrivate(InputFile file) {
    return false;
  }
}
