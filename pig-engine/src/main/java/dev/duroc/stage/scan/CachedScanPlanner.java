package dev.duroc.stage.scan;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.cache.CacheSource;
import dev.duroc.cache.CachedScanSpec;
import dev.duroc.cache.CachedSplit;
import dev.duroc.cache.ChunkFilter;
import dev.duroc.cache.ColumnCache;
import dev.duroc.cache.ColumnEncoding;
import dev.duroc.codegen.BooleanExpressions;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.ExpressionCompiler;
import dev.duroc.codegen.GeneratedRow;
import dev.duroc.codegen.GeneratedValue;
import dev.duroc.row.MutableDecimal;
import dev.duroc.row.RowReader;
import dev.duroc.row.Slice;
import dev.duroc.runtime.ExecutionContext;
import dev.duroc.runtime.Split;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.pipeline.StageOutput;
import dev.duroc.stage.required.RequiredProperties;
import java.io.Serializable;
import java.net.URI;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Plans a scan through the {@link ColumnCache}. A first stage loads the columns that the cache
 * wants and lacks. Then each split is read from memory if all its columns are there, and otherwise
 * from its file. The splits are the same either way, so rows are summed in the same order.
 */
final class CachedScanPlanner {
  /** Each run of splits that are all cached, or all not, has its own generated code. */
  private static final int MAX_RUNS = 8;

  private final ExecutionContext context;
  private final FileScan scan;
  private final RequiredProperties required;
  private final CachedScanSpec spec;

  CachedScanPlanner(
      ExecutionContext context, FileScan scan, RequiredProperties required, CacheSource source) {
    this.context = context;
    this.scan = scan;
    this.required = required;
    ImmutableList<CachedScanSpec.Column> needed = columns(required.fields()::uses);
    this.spec =
        new CachedScanSpec(
            source,
            needed.isEmpty() ? ImmutableList.of(CachedScanSpec.Column.ROWS) : needed,
            columns(field -> source.readsWholeRecords() && !required.fields().uses(field)));
  }

  /** Whether a scan reads only declared columns, each from a field or from the file's path. */
  static boolean appliesTo(FileScan scan, RequiredProperties required) {
    return !scan.columns().isEmpty()
        && scan.format().tag() == FileFormat.Tag.NONE
        && required.fields(scan).stream()
            .noneMatch(field -> scan.columns().get(field).position() == FileScan.Column.ROW_ID);
  }

  /** Plans the scan, with {@code fromFile} as the loop over a split that is not cached. */
  PipelineBuilder plan(
      ColumnCache cache, List<Split.OfFile> splits, PipelineBuilder.Source fromFile) {
    List<Optional<CachedSplit>> cached =
        cache.request(
            new ColumnCache.Request(
                scan.format(),
                scan.columns().size(),
                spec,
                Lists.transform(splits, Split.OfFile::range),
                required.exhaustive()));
    List<Split.InTable> planned = new ArrayList<>(splits);
    for (int i = 0; i < splits.size(); i++) {
      if (cached.get(i).isPresent()) {
        planned.set(
            i,
            new Split.OfCache(
                splits.get(i).range(), splits.get(i).virtualColumns(), cached.get(i).get()));
      }
    }
    load(
        planned.stream()
            .filter(split -> split instanceof Split.OfCache && !isLoaded(split))
            .map(Split.class::cast)
            .toList());

    // A file that grows is checked against the bytes that were read from it, so all must be.
    Set<URI> readFromFile =
        planned.stream()
            .filter(split -> !isLoaded(split) && split.range().mayGrow())
            .map(split -> split.range().file().uri())
            .collect(toSet());
    IntPredicate usesCache =
        i -> isLoaded(planned.get(i)) && !readFromFile.contains(splits.get(i).range().file().uri());
    List<PipelineBuilder> runs = new ArrayList<>();
    for (int from = 0, to = 1; from < splits.size(); from = to++) {
      while (to < splits.size() && usesCache.test(to) == usesCache.test(from)) {
        to++;
      }
      if (runs.size() == MAX_RUNS) {
        runs.add(PipelineBuilder.from(fromFile, List.copyOf(splits.subList(from, splits.size()))));
        break;
      }
      runs.add(
          usesCache.test(from)
              ? fromCache(planned.subList(from, to))
              : PipelineBuilder.from(fromFile, List.copyOf(splits.subList(from, to))));
    }
    return PipelineBuilder.union(runs);
  }

  private static boolean isLoaded(Split split) {
    return split instanceof Split.OfCache cached && cached.columns().isLoaded();
  }

  private void load(List<Split> splits) {
    if (!splits.isEmpty()) {
      PipelineBuilder loading =
          PipelineBuilder.from(
              (block, next) -> block.call(ClassBuilder.TASK, "loadColumns"), splits);
      try (StageOutput stage = new StageOutput(loading, (block, row) -> {}, context)) {
        stage.discard();
      }
    }
  }

  private ImmutableList<CachedScanSpec.Column> columns(IntPredicate wanted) {
    ImmutableList<Serializable> zones =
        ImmutableList.of(context.clock().zone(), context.clock().sql().zone());
    return IntStream.range(0, scan.columns().size())
        .filter(field -> wanted.test(field) && scan.columns().get(field).position() >= 0)
        .mapToObj(
            field -> {
              FileScan.Column column = scan.columns().get(field);
              return new CachedScanSpec.Column(
                  field,
                  ColumnEncoding.of(PhysicalType.of(typeOf(field))),
                  new CachedScanSpec.Key(
                      column.position(),
                      column.parser(),
                      typeOf(field).getFullTypeString(),
                      zones));
            })
        .collect(toImmutableList());
  }

  private PipelineBuilder fromCache(List<Split.InTable> splits) {
    List<CachedScanSpec.Column> columns = spec.columns();
    List<Integer> fields = Lists.transform(columns, CachedScanSpec.Column::field);
    List<Boolean> hasNulls =
        columns.stream()
            .map(
                column ->
                    splits.stream()
                        .anyMatch(split -> ((Split.OfCache) split).columns().hasNulls(column)))
            .toList();
    ColumnPredicates predicates = new ColumnPredicates(scan, required.predicates(), context);
    List<List<Serializable>> filters = columns.stream().map(predicates::filtersOf).toList();
    PipelineBuilder.Source source =
        (block, next) -> {
          ClassBuilder code = block.code();
          Expression reader =
              code.once(Expressions.call(ClassBuilder.TASK, "scanCache", ClassBuilder.THIS));
          for (int i = 0; i < columns.size(); i++) {
            Expression column = Expressions.constant(i);
            filters
                .get(i)
                .forEach(
                    filter ->
                        block.call(
                            reader, "addFilter", column, code.constant(ChunkFilter.class, filter)));
            CachedScanSpec.Column tested = columns.get(i);
            predicates
                .conditionOnText(tested)
                .ifPresent(
                    condition ->
                        testDictionary(
                            tested,
                            condition,
                            Expressions.call(reader, "addDictionaryFilter", column),
                            block));
          }
          CodeBlock eachBlock = PipelineBuilder.loopOver(reader, block);
          List<Expression> chunks =
              IntStream.range(0, columns.size())
                  .<Expression>mapToObj(
                      i ->
                          eachBlock.toVariable(
                              Expressions.call(reader, "chunk", Expressions.constant(i))))
                  .toList();
          GeneratedRow values =
              (field, where) ->
                  where.memoize(
                      List.of(reader, field),
                      () ->
                          VirtualColumns.read(scan, field, where)
                              .orElseGet(
                                  () -> {
                                    int i = fields.indexOf(field);
                                    return read(
                                        columns.get(i),
                                        chunks.get(i),
                                        ClassBuilder.ROW,
                                        hasNulls.get(i),
                                        where);
                                  }));
          next.accept(
              eachBlock.consume(
                  "consumeSelected",
                  Expressions.call(reader, "selection"),
                  Expressions.call(reader, "selected")),
              GeneratedRow.withOrdinals(
                  values, field -> ordinal(fields.indexOf(field), reader, chunks, code)));
        };
    return PipelineBuilder.from(source, List.copyOf(splits));
  }

  private GeneratedRow.@Nullable Ordinal ordinal(
      int column, Expression reader, List<Expression> chunks, ClassBuilder code) {
    if (column < 0
        || !EnumSet.of(ColumnEncoding.LONGS, ColumnEncoding.TEXT)
            .contains(spec.columns().get(column).encoding())) {
      return null;
    }
    Expression least = code.once(Expressions.call(reader, "least", Expressions.constant(column)));
    return new GeneratedRow.Ordinal(
        Expressions.call(chunks.get(column), "ordinal", ClassBuilder.ROW, least),
        code.once(Expressions.call(reader, "ordinalCount", Expressions.constant(column))));
  }

  /** Generates the loop that evaluates a condition once for each string of a dictionary. */
  private void testDictionary(
      CachedScanSpec.Column column, RexNode condition, Expression newFilter, CodeBlock block) {
    Expression filter = block.toVariable(newFilter);
    Expression entries = block.toVariable(Expressions.call(filter, "entries"));
    Expression entry = block.toVariable(Expressions.constant(-1));
    CodeBlock each =
        block.loop(
            Expressions.lessThan(
                Expressions.preIncrementAssign(entry), Expressions.call(entries, "rows")));
    GeneratedValue value = read(column, entries, entry, /* hasNulls= */ true, each);
    new ExpressionCompiler(
            GeneratedRow.of(Map.of(column.field(), value)), scan.getCluster().getRexBuilder())
        .whenTrue(condition, each)
        .call(filter, "accept", entry);
  }

  private GeneratedValue read(
      CachedScanSpec.Column column,
      Expression chunk,
      Expression row,
      boolean hasNulls,
      CodeBlock block) {
    RelDataType type = typeOf(column.field());
    if (column.encoding() == ColumnEncoding.PACKED) {
      Expression value =
          Expressions.call(chunk, "unpack", row, block.code().newObject(RowReader.class));
      return GeneratedValue.ofObject(block.toVariable(value)).asType(type, block);
    }
    Expression isNull =
        hasNulls
            ? block.toVariable(Expressions.call(chunk, "isNull", row))
            : BooleanExpressions.FALSE;
    Class<?> javaClass = ExpressionCompiler.classOf(type);
    if (javaClass.isPrimitive()) {
      return new GeneratedValue(
          isNull,
          block.toVariable(
              Expressions.call(chunk, "get" + StringUtils.capitalize(javaClass.getName()), row)));
    }
    boolean text = column.encoding() == ColumnEncoding.TEXT;
    Expression content = block.code().newObject(text ? Slice.class : MutableDecimal.class);
    block.call(chunk, text ? "readText" : "readDecimal", row, content);
    return new GeneratedValue(isNull, content);
  }

  private RelDataType typeOf(int field) {
    return scan.getRowType().getFieldList().get(field).getType();
  }
}
