package dev.duroc.format;

import dev.duroc.storage.fs.InputFiles;

/** What a file scan needs from the execution that it is part of. */
public interface ScanContext {
  InputFiles inputs();

  BadValueCollector badValues();

  /** Throws if the work has been cancelled. */
  void checkCancelled();
}
