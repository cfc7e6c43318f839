package dev.duroc.runtime.recursion;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.duroc.memory.FingerprintMultiset;
import dev.duroc.row.ByteArrays;
import dev.duroc.row.Slice;
import java.util.concurrent.ThreadLocalRandom;

/** The keys that a task has seen, as 128-bit fingerprints in a table that can spill. */
public final class SeenKeys {
  private final HashFunction fingerprints =
      Hashing.murmur3_128(ThreadLocalRandom.current().nextInt());
  private final FingerprintMultiset seen = new FingerprintMultiset();

  /** Adds a key, and returns whether it is new. */
  public boolean add(Slice key) {
    byte[] fingerprint = fingerprints.hashBytes(key.bytes(), key.from(), key.length()).asBytes();
    long high = ByteArrays.getLong(fingerprint, 0);
    long low = ByteArrays.getLong(fingerprint, Long.BYTES);
    return seen.count(high, low) == 0 && seen.add(high, low, 1) == 1;
  }
}
