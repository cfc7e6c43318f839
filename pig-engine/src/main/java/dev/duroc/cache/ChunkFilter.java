package dev.duroc.cache;

/** A test of one column that discards rows a block at a time. It may keep rows that fail it. */
public interface ChunkFilter {
  /** Whether any row could pass, going by the chunk's minimum and maximum. */
  boolean mayMatch(ColumnChunk chunk);

  /** Moves the rows that may pass to the front of {@code rows}, and returns their number. */
  int select(ColumnChunk chunk, int[] rows, int count);
}
