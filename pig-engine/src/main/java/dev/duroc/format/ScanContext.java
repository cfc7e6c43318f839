package dev.duroc.format;

import dev.duroc.storage.Inputs;

/** What reading a file needs from the run that it is part of. */
public interface ScanContext {
  Inputs inputs();

  BadValues badValues();

  /** Throws if the work is no longer wanted. */
  void checkCancelled();
}
