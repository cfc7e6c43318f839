package dev.duroc.stage;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Ints;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.Findings;
import dev.duroc.algebra.Framing;
import dev.duroc.algebra.Location;
import dev.duroc.algebra.Representation;
import dev.duroc.codegen.Block;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.Logic;
import dev.duroc.codegen.Value;
import dev.duroc.format.FileRange;
import dev.duroc.format.FileRanges;
import dev.duroc.format.ScanSpec;
import dev.duroc.format.TextScan;
import dev.duroc.row.Decimal;
import dev.duroc.row.Slice;
import dev.duroc.runtime.RunContext;
import dev.duroc.runtime.Split;
import dev.duroc.storage.InputFile;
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
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Plans the reading of files. A column is converted only where the pipeline first asks for it. */
final class Scans {
  private static final long MIN_SPLIT_BYTES = 1 << 20;
  private static final long MAX_SPLIT_BYTES = 32 << 20;

  /** Several tasks for each thread, so that they all finish at about the same time. */
  private static final int SPLITS_PER_FILE_SET = 16;

  private final RunContext run;
  private final LoaderScans loaders;
  private final Map<Location, List<InputFile>> listings = new HashMap<>();

  Scans(RunContext run) {
    this.run = run;
    this.loaders = new LoaderScans(run);
  }

  long bytes(FileScan scan) {
    if (scan.format() instanceof FileFormat.Loader loader && loader.ofOneFile() == null) {
      return loaders.bytes(scan, loader);
    }
    return files(scan).stream().mapToLong(InputFile::size).sum();
  }

  private List<InputFile> files(FileScan scan) {
    return listings.computeIfAbsent(scan.location(), run.inputs()::list);
  }

  Flow plan(FileScan scan, Demand demand) {
    if (scan.format() instanceof FileFormat.Loader loader) {
      return loader.ofOneFile() != null && files(scan).size() == 1
          ? plan(
              new FileScan(
                  scan.getCluster(),
                  scan.location(),
                  loader.ofOneFile(),
                  scan.getRowType(),
                  scan.columns()),
              demand)
          : loaders.plan(scan, loader, demand);
    }
    long splitBytes =
        Math.max(MIN_SPLIT_BYTES, Math.min(MAX_SPLIT_BYTES, bytes(scan) / SPLITS_PER_FILE_SET));
    splitBytes = Math.max(splitBytes, run.workers().leastTaskBytes(bytes(scan)));
    if (scan.format() instanceof FileFormat.ExcelCsv csv && csv.multiline()) {
      // After a stray quote its rows depend on where the file is cut, so it is cut as seldom as in
      // Pig.
      splitBytes = MAX_SPLIT_BYTES;
    }
    Findings findings =
        scan.format() instanceof FileFormat.OfTable table ? table.findings() : Findings.NONE;
    warn(findings, scan, demand);
    Map<URI, Framing> framings = framings(findings, scan.location());
    List<FileRange> files =
        files(scan).stream()
            .map(file -> FileRange.whole(file, framings.getOrDefault(file.uri(), Framing.PLAIN)))
            .toList();
    List<Split> splits =
        FileRanges.of(
                files,
                scan.format(),
                splitBytes,
                run,
                ranges -> Surveys.of(ranges, scan.format(), run))
            .stream()
            .<Split>map(Split.OfFile::new)
            .toList();
    return Flow.from(
        source(scan, demand, (spec, code) -> Expressions.call(ClassBuilder.TASK, "scan", spec)),
        splits);
  }

  /**
   * The loop over a scan's rows. From its {@link ScanSpec}, {@code open} makes a {@link TextScan}.
   */
  static Flow.Source source(
      FileScan scan, Demand demand, BiFunction<Expression, ClassBuilder, Expression> open) {
    ScanSpec spec = spec(scan, demand);
    return (block, next) -> {
      Expression reader =
          block.keep(open.apply(block.code().constant(ScanSpec.class, spec), block.code()));
      next.accept(
          Flow.loopOver(reader, block),
          (field, where) ->
              where.remember(
                  List.of(reader, field),
                  () ->
                      scan.columns().isEmpty()
                          ? readRecord(demand.usage().of(0), reader, where)
                          : readColumn(scan, field, reader, where)));
    };
  }

  private Map<URI, Framing> framings(Findings findings, Location table) {
    Map<URI, Framing> framings = new HashMap<>();
    findings
        .framings()
        .forEach(
            (path, framing) ->
                run.inputs()
                    .list(new Location(table.base(), path, table.span()))
                    .forEach(file -> framings.put(file.uri(), framing)));
    return framings;
  }

  private void warn(Findings findings, FileScan scan, Demand demand) {
    Set<Integer> concerned = new HashSet<>(Set.of(Findings.Note.WHOLE_TABLE));
    for (int i = 0; i < scan.columns().size(); i++) {
      if (demand.usage().uses(i)) {
        concerned.add(scan.columns().get(i).position());
      }
    }
    findings.notes().stream()
        .filter(note -> concerned.contains(note.position()))
        .forEach(note -> run.badValues().warn(note.warning().orAt(scan.location().span())));
  }

  private static ScanSpec spec(FileScan scan, Demand demand) {
    ImmutableList.Builder<ScanSpec.Column> columns = ImmutableList.builder();
    int fieldsWanted = 0;
    for (int i = 0; i < scan.columns().size(); i++) {
      RelDataTypeField field = scan.getRowType().getFieldList().get(i);
      FileScan.Column column = scan.columns().get(i);
      columns.add(ScanSpec.Column.of(field.getName(), field.getType(), column));
      if (demand.usage().uses(i)) {
        fieldsWanted = Math.max(fieldsWanted, column.position() + 1);
      }
    }
    if (scan.columns().isEmpty()) {
      Usage record = demand.usage().of(0);
      fieldsWanted =
          record.isWhole()
              ? ScanSpec.UNLIMITED
              : record.parts().isEmpty() ? 0 : record.parts().lastKey() + 1;
    }
    return new ScanSpec(scan.format(), columns.build(), fieldsWanted);
  }

  private static Value readRecord(Usage usage, Expression reader, Block block) {
    if (usage.isWhole()) {
      return Value.of(block.keep(Expressions.call(reader, "readRecord")));
    }
    ClassBuilder code = block.code();
    Expression positions =
        code.once(code.constant(int[].class, Ints.toArray(usage.parts().keySet())));
    return Value.of(block.keep(Expressions.call(reader, "readPositions", positions)));
  }

  private static Value readColumn(FileScan scan, int field, Expression reader, Block block) {
    RelDataType type = scan.getRowType().getFieldList().get(field).getType();
    Expression column = Expressions.constant(field);
    if (scan.format().tag() != FileFormat.Tag.NONE && scan.columns().get(field).position() == 0) {
      return readObject(reader, "readTag", column, block).asType(type, block);
    }
    Value value =
        switch (Representation.of(type)) {
          case TEXT -> {
            Expression text = block.code().newObject(Slice.class);
            yield new Value(
                block.keep(Logic.not(Expressions.call(reader, "readText", column, text))), text);
          }
          case DOUBLE -> readPrimitive(reader, "readDouble", column, "doubleValue", block);
          case DECIMAL, BIG_DECIMAL -> {
            Expression number = block.code().newObject(Decimal.class);
            yield new Value(
                block.keep(Logic.not(Expressions.call(reader, "readDecimal", column, number))),
                number);
          }
          case ANY -> readObject(reader, "readBytes", column, block);
          default -> {
            if (type.getSqlTypeName() == SqlTypeName.DATE) {
              yield readPrimitive(reader, "readDate", column, "longValue", block);
            }
            yield SqlTypeUtil.isIntType(type)
                ? readPrimitive(reader, "readInteger", column, "longValue", block)
                : readObject(reader, "readValue", column, block);
          }
        };
    return value.asType(type, block);
  }

  private static Value readPrimitive(
      Expression reader, String read, Expression column, String get, Block block) {
    Expression isNull = block.keep(Logic.not(Expressions.call(reader, read, column)));
    return new Value(isNull, block.keep(Expressions.call(reader, get)));
  }

  private static Value readObject(Expression reader, String read, Expression column, Block block) {
    return Value.ofObject(block.keep(Expressions.call(reader, read, column)));
  }
}
