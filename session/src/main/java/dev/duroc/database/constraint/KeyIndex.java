package dev.duroc.database.constraint;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.memory.FingerprintMultiset;
import java.nio.ByteBuffer;
import java.util.concurrent.ThreadLocalRandom;

/** How many rows of a table have each value of one key. It keeps only the values' fingerprints. */
public final class KeyIndex {
  private static final HashFunction FINGERPRINT =
      Hashing.murmur3_128(ThreadLocalRandom.current().nextInt());

  private final KeyExtractor key;
  private final FingerprintMultiset counts = new FingerprintMultiset();

  /** Creates an index of no rows. */
  public KeyIndex(KeyExtractor key) {
    this.key = key;
  }

  public KeyExtractor key() {
    return key;
  }

  public int count(String value) {
    ByteBuffer bits = fingerprint(value);
    return counts.count(bits.getLong(), bits.getLong());
  }

  /** Adds to the count of a value, or subtracts from it, and returns the new count. */
  @CanIgnoreReturnValue
  public int add(String value, int change) {
    ByteBuffer bits = fingerprint(value);
    return counts.add(bits.getLong(), bits.getLong(), change);
  }

  private static ByteBuffer fingerprint(String value) {
    return ByteBuffer.wrap(FINGERPRINT.hashBytes(value.getBytes(UTF_8)).asBytes());
  }
}
