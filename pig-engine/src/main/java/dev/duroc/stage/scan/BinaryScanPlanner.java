package dev.duroc.stage.scan;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.algebra.RowRange;
import dev.duroc.cache.BinaryCacheSource;
import dev.duroc.cache.CacheSource;
import dev.duroc.catalog.CatalogErrors;
import dev.duroc.catalog.ColumnType;
import dev.duroc.catalog.NestedColumnType;
import dev.duroc.codegen.BooleanExpressions;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.GeneratedValue;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.format.FileRange;
import dev.duroc.format.binary.BinaryFiles;
import dev.duroc.format.binary.BinaryScanSpec;
import dev.duroc.format.columnar.BinaryFile;
import dev.duroc.format.columnar.ColumnStatistics;
import dev.duroc.row.MutableDecimal;
import dev.duroc.row.Slice;
import dev.duroc.runtime.ExecutionContext;
import dev.duroc.sqltype.DataType;
import dev.duroc.sqltype.DataTypeMerger;
import dev.duroc.sqltype.SqlType;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.required.RequiredProperties;
import dev.duroc.storage.fs.InputFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.commons.lang3.StringUtils;

/**
 * Plans scans of Parquet, ORC and Avro. Blocks whose statistics rule out the query's predicates get
 * no task. The generated loop takes a batch of vectors at a time, and goes through it row by row.
 */
record BinaryScanPlanner(ExecutionContext context, FileScan scan, FileFormat.Binary format) {
  /** The number of rows, from the metadata of all the files or, if they are many, of some. */
  long rows(List<InputFile> files) {
    List<InputFile> sample =
        files.stream().filter(file -> file.size() > 0).limit(Long.SIZE).toList();
    double rows =
        sample.stream()
            .flatMap(file -> open(file).blocks().stream())
            .mapToLong(BinaryFile.Block::rows)
            .sum();
    return (long)
        (rows * FileScanPlanner.bytesOf(files) / Math.max(1, FileScanPlanner.bytesOf(sample)));
  }

  /** Divides files into ranges of whole blocks, of about {@code targetBytes}. */
  List<FileRange> ranges(List<InputFile> files, RequiredProperties required, long targetBytes) {
    StatisticsFilter filter = new StatisticsFilter(scan, required.predicates(), context);
    Set<Integer> unseen = new TreeSet<>(storedColumns(required));
    List<FileRange> ranges = new ArrayList<>();
    for (InputFile file : files) {
      context.checkCancelled();
      if (file.size() > 0) {
        BinaryFile metadata = open(file);
        requireSampled(file, metadata.schema());
        unseen.removeIf(field -> columnOf(field).in(metadata.schema()).isPresent());
        addRanges(file, metadata, filter, targetBytes, ranges);
      }
    }
    if (!ranges.isEmpty()) {
      unseen.stream()
          .filter(field -> !scan.columns().get(field).span().equals(Span.NOWHERE))
          .forEach(this::warnOfMissing);
    }
    return ranges;
  }

  CacheSource cacheSource(RequiredProperties required) {
    return new BinaryCacheSource(spec(required), ImmutableList.copyOf(storedColumns(required)));
  }

  private BinaryScanSpec spec(RequiredProperties required) {
    return new BinaryScanSpec(
        format.format(),
        format.logicalTypes(),
        storedColumns(required).stream().map(this::columnOf).collect(toImmutableList()));
  }

  PipelineBuilder.Source source(RequiredProperties required) {
    List<Integer> fields = storedColumns(required);
    BinaryScanSpec spec = spec(required);
    return (block, next) -> {
      Expression reader =
          block.toVariable(
              Expressions.call(
                  ClassBuilder.TASK,
                  "scanBatches",
                  block.code().constant(BinaryScanSpec.class, spec)));
      CodeBlock batch = PipelineBuilder.loopOver(reader, block);
      List<Expression> vectors =
          IntStream.range(0, fields.size())
              .<Expression>mapToObj(
                  i ->
                      batch.toVariable(Expressions.call(reader, "vector", Expressions.constant(i))))
              .toList();
      next.accept(
          batch.consume("consumeBatch", Expressions.call(reader, "size")),
          (field, where) ->
              where.memoize(
                  List.of(reader, field),
                  () ->
                      VirtualColumns.read(scan, field, where)
                          .orElseGet(
                              () ->
                                  read(
                                      vectors.get(fields.indexOf(field)),
                                      ClassBuilder.ROW,
                                      typeOf(field),
                                      where))));
    };
  }

  private void addRanges(
      InputFile file,
      BinaryFile metadata,
      StatisticsFilter filter,
      long targetBytes,
      List<FileRange> ranges) {
    List<BinaryFile.Block> blocks = metadata.blocks();
    List<Boolean> wanted =
        IntStream.range(0, blocks.size())
            .mapToObj(block -> filter.mayMatch(field -> statistics(metadata, block, field)))
            .toList();
    for (int first = 0, end = 1; first < blocks.size(); first = end++) {
      long start = blocks.get(first).offset();
      if (wanted.get(first)) {
        // Ranges end at fixed offsets, so that the cache finds most of them under any predicates.
        while (end < blocks.size()
            && wanted.get(end)
            && blocks.get(end).offset() / targetBytes == start / targetBytes) {
          end++;
        }
        long limit = end < blocks.size() ? blocks.get(end).offset() : Long.MAX_VALUE;
        ranges.add(
            new FileRange(
                file.withBlocksIn(Math.min(start, file.size() - 1), Math.min(limit, file.size())),
                RowRange.PLAIN,
                start,
                limit));
      }
    }
  }

  /**
   * A field's statistics in a block, if converting it to the table's type would change no value.
   */
  private ColumnStatistics statistics(BinaryFile metadata, int block, int field) {
    if (scan.columns().get(field).position() < 0) {
      return ColumnStatistics.UNKNOWN;
    }
    BinaryScanSpec.Column column = columnOf(field);
    int position = column.in(metadata.schema()).orElse(-1);
    if (position < 0) {
      return ColumnStatistics.ONLY_NULLS;
    }
    DataType stored = metadata.schema().fields().get(position).type();
    DataType type = column.type();
    boolean exact =
        (stored.kind().isExactNumber() && type.kind().isExactNumber())
            ? stored.scale() <= type.scale()
                || (type.kind() == DataType.Kind.DECIMAL && type.precision() == SqlType.UNLIMITED)
            : stored.equals(type) && !column.padded();
    return exact ? metadata.statistics(block, position) : ColumnStatistics.UNKNOWN;
  }

  /** Fails if the table's columns came from other files, and do not hold all of this one's. */
  private void requireSampled(InputFile file, DataType schema) {
    for (int field = 0;
        format.sniffResult().provisional() && field < schema.fields().size();
        field++) {
      DataType.Field stored = schema.fields().get(field);
      RelDataTypeField column =
          scan.getRowType()
              .getField(stored.name(), /* caseSensitive= */ false, /* elideRecord= */ false);
      if (column == null
          || (scan.columns().get(column.getIndex()).position() >= 0
              && !holds(columnOf(column.getIndex()).type(), stored.type()))) {
        throw CatalogErrors.notInSample("column `" + stored.name() + "` of `" + file.name() + "`");
      }
    }
  }

  private static boolean holds(DataType type, DataType stored) {
    return type.unsupportedPart().isPresent()
        || DataTypeMerger.merge(type, stored).filter(type::equals).isPresent();
  }

  private void warnOfMissing(int field) {
    context
        .badValues()
        .warn(
            Diagnostic.fileWarning(
                    "no file that the query reads has the column `"
                        + columnOf(field).name()
                        + "`, so it is NULL")
                .at(scan.columns().get(field).span())
                .fix("if the files have it under another name, declare it by that"));
  }

  private List<Integer> storedColumns(RequiredProperties required) {
    return required.fields(scan).stream()
        .filter(field -> scan.columns().get(field).position() >= 0)
        .toList();
  }

  private BinaryScanSpec.Column columnOf(int field) {
    FileScan.Column column = scan.columns().get(field);
    DataType type =
        column.parser() instanceof ColumnType declared
                && declared.nested() instanceof NestedColumnType nested
            ? nested.type()
            : DataType.of(typeOf(field));
    return new BinaryScanSpec.Column(
        format.names().get(column.position()),
        column.position(),
        type,
        typeOf(field).isNullable(),
        column.parser().isPadded());
  }

  private RelDataType typeOf(int field) {
    return scan.getRowType().getFieldList().get(field).getType();
  }

  private BinaryFile open(InputFile file) {
    return BinaryFiles.open(context.inputs(), file, format.format(), format.logicalTypes());
  }

  private static GeneratedValue read(
      Expression vector, Expression row, RelDataType type, CodeBlock block) {
    Class<?> javaClass = PhysicalType.of(type).javaClass();
    if (javaClass.isPrimitive()) {
      return new GeneratedValue(
          type.isNullable()
              ? block.toVariable(Expressions.call(vector, "isNull", row))
              : BooleanExpressions.FALSE,
          block.toVariable(
              Expressions.call(vector, "get" + StringUtils.capitalize(javaClass.getName()), row)));
    } else if (SqlTypeUtil.isCharacter(type) || SqlTypeUtil.isDecimal(type)) {
      boolean text = SqlTypeUtil.isCharacter(type);
      Expression content = block.code().newObject(text ? Slice.class : MutableDecimal.class);
      return new GeneratedValue(
          block.toVariable(
              Expressions.call(vector, text ? "readText" : "readDecimal", row, content)),
          content);
    }
    return GeneratedValue.ofObject(block.toVariable(Expressions.call(vector, "get", row)))
        .asType(type, block);
  }
}
