package dev.duroc.storage.fs;

import java.io.IOException;

/** No NameNode of a cluster answered. The message says what happened with each. */
public final class NameNodeUnreachableException extends IOException {
  /** The setting for how many seconds to wait for an answer. */
  public static final String TIMEOUT_SETTING = "duroc.hdfs.timeout";

  private static final long serialVersionUID = 1;

  public NameNodeUnreachableException(String message) {
    super(message);
  }
}
