package dev.duroc.storage.fs;

import com.google.common.collect.ImmutableList;
import java.io.Serializable;

/**
 * A block of a distributed file: the bytes in {@code [start, end)}, and the hosts that store a
 * replica.
 */
public record FileBlock(long start, long end, ImmutableList<String> hosts) implements Serializable {
  /** The number of bytes in {@code [from, to)} that are in this block. */
  public long overlap(long from, long to) {
    return Math.max(0, Math.min(end, to) - Math.max(start, from));
  }
}
