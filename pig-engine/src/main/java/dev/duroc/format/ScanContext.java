package dev.duroc.format;

import dev.duroc.storage.fs.InputFiles;

/** What reading a file needs from the run that it is part of. */
public interface ScanContext {
  InputFiles inputs();

  BadValueCollector badValues();

  /** Throws if the work is no longer wanted. */
  void checkCancelled();
}
