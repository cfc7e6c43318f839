package dev.duroc.stage.scan;

import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.Plugin;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.GeneratedValue;
import dev.duroc.runtime.ExecutionContext;
import dev.duroc.runtime.PluginFactory;
import dev.duroc.runtime.Split;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.required.RequiredProperties;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;

/**
 * Plans the scans that use a plugin loader. A field is cast lazily, where the pipeline first uses
 * it.
 */
final class LoaderScanPlanner {
  private final ExecutionContext context;
  private final Map<Plugin, List<Split.OfLoader>> listings = new HashMap<>();

  LoaderScanPlanner(ExecutionContext context) {
    this.context = context;
  }

  long bytes(FileScan scan, FileFormat.Loader format) {
    return splits(scan, format.loader()).stream().mapToLong(Split.OfLoader::bytes).sum();
  }

  private List<Split.OfLoader> splits(FileScan scan, Plugin loader) {
    return listings.computeIfAbsent(
        loader, unused -> context.plugins().splits(loader, scan.location()));
  }

  PipelineBuilder plan(FileScan scan, FileFormat.Loader format, RequiredProperties required) {
    Plugin loader =
        context
            .plugins()
            .pushDown(
                format.loader(), scan.location(), required.fields()::uses, required.predicates());
    PipelineBuilder.Source source =
        (block, next) -> {
          ClassBuilder code = block.code();
          Expression reader = code.plugin(PluginFactory.Reader.class, loader);
          next.accept(
              PipelineBuilder.loopOver(reader, block),
              (field, where) ->
                  where.memoize(
                      List.of(reader, field),
                      () ->
                          GeneratedValue.ofObject(
                                  where.toVariable(
                                      Expressions.call(
                                          reader, "field", Expressions.constant(field))))
                              .asType(
                                  scan.getRowType().getFieldList().get(field).getType(), where)));
        };
    return PipelineBuilder.from(source, List.copyOf(splits(scan, loader)));
  }
}
