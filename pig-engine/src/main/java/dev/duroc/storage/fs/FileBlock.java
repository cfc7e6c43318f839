package dev.duroc.storage.fs;

import com.google.common.collect.ImmutableList;
import java.io.Serializable;

/** The bytes in {@code [start, end)} of a file, which each of some hosts keeps on its own disks. */
public record FileBlock(long start, long end, ImmutableList<String> hosts) implements Serializable {
  /** How many of the bytes in {@code [from, to)} are in this block. */
  public long overlap(long from, long to) {
    return Math.max(0, Math.min(end, to) - Math.max(start, from));
  }
}
