package dev.duroc.format.binary;

import com.google.common.collect.Lists;
import dev.duroc.format.FileRange;
import dev.duroc.format.ScanContext;
import dev.duroc.format.columnar.BatchReader;
import dev.duroc.format.columnar.BinaryFile;
import dev.duroc.format.columnar.ColumnVector;
import dev.duroc.format.columnar.RandomAccessInput;
import dev.duroc.storage.fs.InputFile;
import dev.duroc.value.SqlClock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.commons.io.IOUtils;

/**
 * Scans the blocks that start in a range of a file, for generated code. A column that the file
 * lacks is null, and one of another type than the table's is converted.
 */
public final class BinaryScan implements AutoCloseable {
  private final BinaryScanSpec spec;
  private final InputFile file;
  private final ScanContext context;
  private final RandomAccessInput input;
  private final BatchReader reader;

  /** Each column's index among those that the reader decodes, or -1 if the file lacks it. */
  private final int[] sources;

  private final VectorConverter[] converters;
  private final ColumnVector[] vectors;
  private int size;
  private long rowsRead;

  public BinaryScan(BinaryScanSpec spec, FileRange range, ScanContext context, SqlClock clock) {
    this.spec = spec;
    this.file = range.file();
    this.context = context;
    BinaryFile metadata =
        BinaryFiles.open(context.inputs(), file, spec.format(), spec.logicalTypes());
    sources = new int[spec.columns().size()];
    converters = new VectorConverter[sources.length];
    vectors = new ColumnVector[sources.length];
    List<Integer> wanted = new ArrayList<>();
    for (int i = 0; i < sources.length; i++) {
      BinaryScanSpec.Column column = spec.columns().get(i);
      int position = column.in(metadata.schema()).orElse(-1);
      if (position >= 0 && !wanted.contains(position)) {
        wanted.add(position);
      }
      sources[i] = wanted.indexOf(position);
      converters[i] =
          new VectorConverter(
              position < 0 ? column.type() : metadata.schema().fields().get(position).type(),
              column,
              file,
              clock);
    }
    List<BinaryFile.Block> blocks = metadata.blocks();
    input = new RandomAccessInput(context.inputs(), file);
    try {
      reader =
          metadata.read(
              input,
              blocksBefore(range.start(), blocks),
              blocksBefore(range.end(), blocks),
              wanted);
    } catch (IOException | RuntimeException e) {
      IOUtils.closeQuietly(input);
      throw BinaryFiles.unreadable(file, spec.format(), e);
    }
  }

  /** Moves to the next batch, and returns whether there is one. */
  public boolean next() {
    context.checkCancelled();
    try {
      size = reader.next();
    } catch (IOException | RuntimeException e) {
      throw BinaryFiles.unreadable(file, spec.format(), e);
    }
    for (int i = 0; i < vectors.length && size > 0; i++) {
      vectors[i] =
          sources[i] < 0
              ? converters[i].nulls()
              : converters[i].convert(reader.vector(sources[i]), size);
    }
    rowsRead += size;
    return size > 0;
  }

  /** The number of rows in the batch. */
  public int size() {
    return size;
  }

  public ColumnVector vector(int column) {
    return vectors[column];
  }

  public boolean hasEnded() {
    return size == 0;
  }

  /** Says where a row is, for an error message. */
  public static String describeRowOf(FileRange range) {
    return "in `" + range.file().name() + "`";
  }

  public long rowsRead() {
    return rowsRead;
  }

  @Override
  public void close() {
    try (input) {
      reader.close();
    } catch (IOException e) {
      throw BinaryFiles.unreadable(file, spec.format(), e);
    }
  }

  private static int blocksBefore(long offset, List<BinaryFile.Block> blocks) {
    int found = Collections.binarySearch(Lists.transform(blocks, BinaryFile.Block::offset), offset);
    return found >= 0 ? found : -found - 1;
  }
}
