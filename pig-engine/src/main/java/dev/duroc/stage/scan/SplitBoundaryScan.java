package dev.duroc.stage.scan;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileVersion;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.format.CsvSplitBoundaries;
import dev.duroc.format.FileRange;
import dev.duroc.runtime.ExecutionContext;
import dev.duroc.runtime.Split;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.pipeline.StageOutput;
import java.util.List;
import java.util.Map;

/**
 * Runs the stage that finds the record boundaries of large CSV files, where their bytes are stored.
 */
final class SplitBoundaryScan {

  /** The results for recent files. A file without quotes must be read in full to find them. */
  private static final class Recent {
    static final Cache<List<Object>, CsvSplitBoundaries.QuoteSummary> SUMMARIES =
        CacheBuilder.newBuilder().maximumSize(10_000).softValues().build();
  }

  private SplitBoundaryScan() {}

  static List<CsvSplitBoundaries.QuoteSummary> of(
      List<FileRange> ranges, FileFormat format, ExecutionContext context) {
    if (context.cache().isEmpty() || !ranges.stream().allMatch(FileRange::isSettled)) {
      return scan(ranges, format, context);
    }
    List<List<Object>> keys = ranges.stream().map(range -> keyOf(range, format)).toList();
    Map<List<Object>, CsvSplitBoundaries.QuoteSummary> known = Recent.SUMMARIES.getAllPresent(keys);
    if (known.size() == keys.size()) {
      return Lists.transform(keys, key -> requireNonNull(known.get(key)));
    }
    List<CsvSplitBoundaries.QuoteSummary> found = scan(ranges, format, context);
    Streams.forEachPair(keys.stream(), found.stream(), Recent.SUMMARIES::put);
    return found;
  }

  private static List<Object> keyOf(FileRange range, FileFormat format) {
    FileVersion version = requireNonNull(range.file().version()).withFingerprint(null);
    return List.of(
        range.file().uri(), version, range.rowRange(), range.start(), range.end(), format);
  }

  private static List<CsvSplitBoundaries.QuoteSummary> scan(
      List<FileRange> ranges, FileFormat format, ExecutionContext context) {
    PipelineBuilder.Source source =
        (block, next) ->
            block.call(
                ClassBuilder.TASK,
                "summarizeQuotes",
                block.code().constant(FileFormat.class, format));
    List<Split> splits = ranges.stream().<Split>map(Split.QuoteScan::new).toList();
    try (StageOutput output =
        new StageOutput(PipelineBuilder.from(source, splits), (block, row) -> {}, context)) {
      return ranges.stream()
          .map(range -> CsvSplitBoundaries.QuoteSummary.read(requireNonNull(output.nextChunk())))
          .toList();
    }
  }
}
