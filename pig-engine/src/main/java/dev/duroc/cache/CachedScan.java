package dev.duroc.cache;

import com.google.common.math.LongMath;
import dev.duroc.algebra.FunctionContext;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.format.FileRange;
import dev.duroc.format.ScanContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Scans the cached columns of a split for generated code. Its filters skip blocks, and reduce each
 * of the others to a selection vector, so that the generated loop sees few rows that it will
 * reject.
 */
public final class CachedScan {
  private static final int[] ALL_ROWS = IntStream.range(0, ColumnChunk.BLOCK_ROWS).toArray();

  /** A filter, and how it has done so far. */
  private static final class Test {
    final int column;
    final ChunkFilter filter;
    long tested;
    long passed;

    Test(int column, ChunkFilter filter) {
      this.column = column;
      this.filter = filter;
    }

    double passRate() {
      return tested == 0 ? 0 : (double) passed / tested;
    }

    boolean isWorthRunning() {
      return tested < 2 * ColumnChunk.BLOCK_ROWS || passed < tested - tested / 8;
    }
  }

  private final CachedSplit split;
  private final FileRange range;
  private final ScanContext context;
  private final FunctionContext functions;
  private final List<CachedColumn> columns;
  private final List<Test> tests = new ArrayList<>();
  private final int[] selection = new int[ColumnChunk.BLOCK_ROWS];
  private int block = -1;
  private int selected;

  private long rowsRead;

  public CachedScan(
      CachedSplit split, FileRange range, ScanContext context, FunctionContext functions) {
    this.split = split;
    this.range = range;
    this.context = context;
    this.functions = functions;
    split.source().touch(range, context, functions);
    this.columns = split.columns(range, context, functions);
    columns
        .get(0)
        .warnings()
        .forEach(warning -> context.badValues().warn(warning.at(range.file().span())));
  }

  public void addFilter(int column, ChunkFilter filter) {
    tests.add(new Test(column, filter));
  }

  public DictionaryFilter addDictionaryFilter(int column) {
    DictionaryFilter filter = new DictionaryFilter(columns.get(column).dictionary());
    addFilter(column, filter);
    return filter;
  }

  /** Moves to the next block in which any row is selected, and returns whether there is one. */
  public boolean next() {
    selected = 0;
    while (selected == 0 && block + 1 < columns.get(0).chunks().size()) {
      context.checkCancelled();
      block++;
      rowsRead += chunk(0).rows();
      selected = mayMatch() ? select() : 0;
    }
    return selected > 0;
  }

  /** The block's selected rows, which are the first {@link #selected} of these. */
  public int[] selection() {
    return selection;
  }

  public int selected() {
    return selected;
  }

  /** The least of a column's integers or codes. */
  public long least(int column) {
    return columns.get(column).chunks().stream()
        .filter(ColumnChunk::hasNumbers)
        .mapToLong(chunk -> chunk.numbers().min)
        .min()
        .orElse(0);
  }

  /**
   * How many {@linkplain ColumnChunk#ordinal ordinals} a column may have, or 0 if some of its
   * strings have no code.
   */
  public long ordinalCount(int column) {
    List<ColumnChunk> chunks = columns.get(column).chunks();
    if (!chunks.stream().allMatch(ColumnChunk::hasNumbers)) {
      return 0;
    }
    long greatest = chunks.stream().mapToLong(chunk -> chunk.numbers().max).max().orElse(0);
    return LongMath.saturatedAdd(LongMath.saturatedSubtract(greatest, least(column)), 2);
  }

  public ColumnChunk chunk(int column) {
    return columns.get(column).chunks().get(block);
  }

  public long rowsRead() {
    return rowsRead;
  }

  /** Describes a row of the block for an error message, for which it reads the file again. */
  public Optional<String> describeRow(int row) {
    try {
      return row < 0
          ? Optional.empty()
          : split
              .source()
              .describe(range, (long) block * ColumnChunk.BLOCK_ROWS + row, context, functions);
    } catch (DurocException e) {
      // The file has changed since, which must not hide the error.
      return Optional.empty();
    }
  }

  private boolean mayMatch() {
    for (Test test : tests) {
      if (!test.filter.mayMatch(chunk(test.column))) {
        return false;
      }
    }
    return true;
  }

  /** Runs the filters, which tend to an order in which the most selective comes first. */
  private int select() {
    int count = chunk(0).rows();
    System.arraycopy(ALL_ROWS, 0, selection, 0, count);
    for (int i = 0; i < tests.size() && count > 0; i++) {
      Test test = tests.get(i);
      if (test.isWorthRunning()) {
        test.tested += count;
        count = test.filter.select(chunk(test.column), selection, count);
        test.passed += count;
      }
      if (i > 0 && test.passRate() < tests.get(i - 1).passRate()) {
        Collections.swap(tests, i, i - 1);
      }
    }
    return count;
  }
}
