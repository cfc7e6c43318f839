package dev.duroc.cache;

import dev.duroc.row.IntegerKeySet;
import java.io.Serializable;

/** Keeps the rows whose integer may be among the keys of a join's other side. */
public record JoinKeyFilter(IntegerKeySet keys) implements ChunkFilter, Serializable {
  @Override
  public boolean mayMatch(ColumnChunk chunk) {
    return keys.mayOverlap(chunk.numbers().min, chunk.numbers().max);
  }

  @Override
  public int select(ColumnChunk chunk, int[] rows, int count) {
    PackedLongs numbers = chunk.numbers();
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += keys.bitOf(numbers.get(row));
    }
    return kept;
  }
}
