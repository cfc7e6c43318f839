package dev.duroc.storage.transaction;

import dev.duroc.storage.fs.FilePath;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The hidden names of a transaction's files. Each includes the id of its data directory, so that
 * the holder of that directory's lock knows that any such file but its own is abandoned.
 */
public record TransactionNames(String directoryId) {
  private static final String PREFIX = ".duroc-tx-";

  public static boolean matches(FilePath path) {
    return path.name().startsWith(PREFIX);
  }

  static String random() {
    return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
  }

  String prefix() {
    return PREFIX + directoryId + "-";
  }

  String next() {
    return prefix() + random();
  }
}
