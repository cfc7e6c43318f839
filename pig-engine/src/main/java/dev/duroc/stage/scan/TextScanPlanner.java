package dev.duroc.stage.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Ints;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileLocation;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.RowRange;
import dev.duroc.algebra.SniffResult;
import dev.duroc.codegen.BooleanExpressions;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.GeneratedValue;
import dev.duroc.format.FileRange;
import dev.duroc.format.FileSplitter;
import dev.duroc.format.ScanSpec;
import dev.duroc.format.TextScan;
import dev.duroc.row.MutableDecimal;
import dev.duroc.row.Slice;
import dev.duroc.runtime.ExecutionContext;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.required.RequiredFields;
import dev.duroc.stage.required.RequiredProperties;
import dev.duroc.storage.fs.InputFile;
import java.net.URI;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;

/** Plans scans of text. A column is converted lazily, where the pipeline first uses it. */
public record TextScanPlanner(ExecutionContext context) {
  /** Divides files into ranges of about {@code targetBytes}, and gives the sniffer's warnings. */
  List<FileRange> ranges(
      FileScan scan, List<InputFile> files, RequiredProperties required, long targetBytes) {
    SniffResult sniffResult =
        scan.format() instanceof FileFormat.TableFormat table
            ? table.sniffResult()
            : SniffResult.NONE;
    warn(sniffResult, scan, required);
    Map<URI, RowRange> rowRanges = rowRanges(sniffResult, scan.location());
    RowRange usual =
        scan.format() instanceof FileFormat.SerDe serDe
            ? new RowRange(RowRange.PLAIN.encoding(), serDe.headerLines(), RowRange.END_OF_FILE)
            : RowRange.PLAIN;
    return FileSplitter.of(
        files.stream()
            .map(file -> FileRange.whole(file, rowRanges.getOrDefault(file.uri(), usual)))
            .toList(),
        scan.format(),
        // After a stray quote the rows depend on where the file is split, so it is split as rarely
        // as in Pig.
        scan.format() instanceof FileFormat.ExcelCsv csv && csv.multiline()
            ? FileScanPlanner.MAX_SPLIT_BYTES
            : targetBytes,
        context,
        ranges -> SplitBoundaryScan.of(ranges, scan.format(), context));
  }

  /**
   * Returns the loop over a scan's rows. {@code open} generates the code that opens a {@link
   * TextScan} from the {@link ScanSpec}.
   */
  public static PipelineBuilder.Source source(
      FileScan scan,
      RequiredProperties required,
      BiFunction<Expression, ClassBuilder, Expression> open) {
    ScanSpec spec = spec(scan, required);
    return (block, next) -> {
      Expression reader =
          block.toVariable(open.apply(block.code().constant(ScanSpec.class, spec), block.code()));
      next.accept(
          PipelineBuilder.consumeAll(reader, block),
          (field, where) ->
              where.memoize(
                  List.of(reader, field),
                  () ->
                      scan.columns().isEmpty()
                          ? readRecord(required.fields().of(0), reader, where)
                          : VirtualColumns.read(scan, field, where)
                              .orElseGet(() -> readColumn(scan, field, reader, where))));
    };
  }

  private Map<URI, RowRange> rowRanges(SniffResult sniffResult, FileLocation table) {
    Map<URI, RowRange> rowRanges = new HashMap<>();
    sniffResult
        .rowRanges()
        .forEach(
            (path, rowRange) ->
                context
                    .inputs()
                    .list(new FileLocation(table.base(), path, table.span()))
                    .forEach(file -> rowRanges.put(file.uri(), rowRange)));
    return rowRanges;
  }

  private void warn(SniffResult sniffResult, FileScan scan, RequiredProperties required) {
    Set<Integer> concerned = new HashSet<>(Set.of(SniffResult.Note.WHOLE_TABLE));
    for (int i = 0; i < scan.columns().size(); i++) {
      if (required.fields().uses(i)) {
        concerned.add(scan.columns().get(i).position());
      }
    }
    sniffResult.notes().stream()
        .filter(note -> concerned.contains(note.position()))
        .forEach(note -> context.badValues().warn(note.warning().orAt(scan.location().span())));
  }

  static ScanSpec spec(FileScan scan, RequiredProperties required) {
    ImmutableList.Builder<ScanSpec.Column> columns = ImmutableList.builder();
    int fieldsWanted = 0;
    for (int i = 0; i < scan.columns().size(); i++) {
      RelDataTypeField field = scan.getRowType().getFieldList().get(i);
      FileScan.Column column = scan.columns().get(i);
      columns.add(ScanSpec.Column.of(field.getName(), field.getType(), column));
      if (required.fields().uses(i)) {
        fieldsWanted = Math.max(fieldsWanted, column.position() + 1);
      }
    }
    if (scan.columns().isEmpty()) {
      RequiredFields record = required.fields().of(0);
      fieldsWanted =
          record.isWhole()
              ? ScanSpec.UNLIMITED
              : record.subfields().isEmpty() ? 0 : record.subfields().lastKey() + 1;
    }
    return new ScanSpec(scan.format(), columns.build(), fieldsWanted);
  }

  private static GeneratedValue readRecord(
      RequiredFields fields, Expression reader, CodeBlock block) {
    if (fields.isWhole()) {
      return GeneratedValue.of(block.toVariable(Expressions.call(reader, "readRecord")));
    }
    ClassBuilder code = block.code();
    Expression positions =
        code.once(code.constant(int[].class, Ints.toArray(fields.subfields().keySet())));
    return GeneratedValue.of(
        block.toVariable(Expressions.call(reader, "readPositions", positions)));
  }

  private static GeneratedValue readColumn(
      FileScan scan, int field, Expression reader, CodeBlock block) {
    RelDataType type = scan.getRowType().getFieldList().get(field).getType();
    Expression column = Expressions.constant(field);
    if (scan.columns().get(field).position() == FileScan.Column.ROW_ID) {
      return GeneratedValue.of(block.toVariable(Expressions.call(reader, "rowId")))
          .asType(type, block);
    } else if (scan.format().tag() != FileFormat.Tag.NONE
        && scan.columns().get(field).position() == 0) {
      return readObject(reader, "readTag", column, block).asType(type, block);
    }
    GeneratedValue value =
        switch (ScanSpec.Accessor.of(type)) {
          case INTEGER -> readPrimitive(reader, "readInteger", column, "longValue", block);
          case DATE -> readPrimitive(reader, "readDate", column, "longValue", block);
          case DOUBLE -> readPrimitive(reader, "readDouble", column, "doubleValue", block);
          case DECIMAL -> readInto(reader, "readDecimal", column, MutableDecimal.class, block);
          case TEXT -> readInto(reader, "readText", column, Slice.class, block);
          case BYTES -> readObject(reader, "readBytes", column, block);
          case VALUE -> readObject(reader, "readValue", column, block);
        };
    return value.asType(type, block);
  }

  private static GeneratedValue readPrimitive(
      Expression reader, String read, Expression column, String get, CodeBlock block) {
    Expression isNull =
        block.toVariable(BooleanExpressions.not(Expressions.call(reader, read, column)));
    return new GeneratedValue(isNull, block.toVariable(Expressions.call(reader, get)));
  }

  private static GeneratedValue readObject(
      Expression reader, String read, Expression column, CodeBlock block) {
    return GeneratedValue.ofObject(block.toVariable(Expressions.call(reader, read, column)));
  }

  private static GeneratedValue readInto(
      Expression reader, String read, Expression column, Class<?> holderClass, CodeBlock block) {
    Expression holder = block.code().newObject(holderClass);
    return new GeneratedValue(
        block.toVariable(BooleanExpressions.not(Expressions.call(reader, read, column, holder))),
        holder);
  }
}
