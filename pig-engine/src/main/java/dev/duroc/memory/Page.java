package dev.duroc.memory;

/** A block of packed rows, on the heap or spilled to disk. */
public interface Page {
  int size();

  /** Returns the content, which the caller must not modify. */
  byte[] read();
}
