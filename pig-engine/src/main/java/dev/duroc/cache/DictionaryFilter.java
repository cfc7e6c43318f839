package dev.duroc.cache;

/**
 * Keeps the rows whose string satisfies a condition, by its code. Generated code first tests each
 * of the {@link #entries}, and {@linkplain #accept accepts} those that pass.
 */
public final class DictionaryFilter implements ChunkFilter {
  private final ColumnChunk entries;
  private final byte[] passes;
  private int least = Integer.MAX_VALUE;
  private int greatest = -1;

  DictionaryFilter(ColumnChunk entries) {
    this.entries = entries;
    this.passes = new byte[entries.rows()];
  }

  public ColumnChunk entries() {
    return entries;
  }

  public void accept(int code) {
    passes[code] = 1;
    least = Math.min(least, code);
    greatest = Math.max(greatest, code);
  }

  @Override
  public boolean mayMatch(ColumnChunk chunk) {
    return !chunk.hasNumbers() || (least <= chunk.numbers().max && greatest >= chunk.numbers().min);
  }

  @Override
  public int select(ColumnChunk chunk, int[] rows, int count) {
    if (!chunk.hasNumbers()) {
      return count;
    }
    PackedLongs codes = chunk.numbers();
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += passes[(int) codes.get(row)];
    }
    return kept;
  }
}
