package dev.duroc.catalog;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.Dataset;
import dev.duroc.algebra.SniffResult;
import dev.duroc.diagnostic.Span;
import java.util.List;
import java.util.function.BiFunction;

/** A dataset whose files a function lists. Compared by identity. */
public final class FileDataset implements Dataset {
  private static final long serialVersionUID = 1;

  private final ImmutableList<Integer> partitionColumns;
  private final boolean provisional;
  private final long estimatedBytes;
  private final transient BiFunction<PartitionFilter, Span, List<Fragment>> lister;

  /** It is {@code provisional} if its columns were inferred from only some of its rows or files. */
  public FileDataset(
      List<Integer> partitionColumns,
      boolean provisional,
      long estimatedBytes,
      BiFunction<PartitionFilter, Span, List<Fragment>> lister) {
    this.partitionColumns = ImmutableList.copyOf(partitionColumns);
    this.provisional = provisional;
    this.estimatedBytes = estimatedBytes;
    this.lister = lister;
  }

  @Override
  public SniffResult sniffResult() {
    return SniffResult.NONE.withProvisional(provisional);
  }

  @Override
  public List<Integer> partitionColumns() {
    return partitionColumns;
  }

  @Override
  public long estimatedBytes() {
    return estimatedBytes;
  }

  @Override
  public List<Fragment> fragments(PartitionFilter filter, Span reference) {
    return lister.apply(filter, reference);
  }

  @Override
  public String toString() {
    return "Dataset";
  }
}
