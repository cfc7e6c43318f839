package dev.duroc.memory;

/** Some packed rows, on the heap or on disk. */
public interface Page {
  int size();

  /** The content, which the caller must not change. */
  byte[] read();
}
