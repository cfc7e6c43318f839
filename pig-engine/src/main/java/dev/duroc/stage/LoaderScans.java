package dev.duroc.stage;

import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.Plugin;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.Value;
import dev.duroc.runtime.Plugins;
import dev.duroc.runtime.RunContext;
import dev.duroc.runtime.Split;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;

/** Plans the scans that a plugin reads. A field is cast only where the pipeline first asks. */
final class LoaderScans {
  private final RunContext run;
  private final Map<Plugin, List<Split.OfLoader>> listings = new HashMap<>();

  LoaderScans(RunContext run) {
    this.run = run;
  }

  long bytes(FileScan scan, FileFormat.Loader format) {
    return splits(scan, format.loader()).stream().mapToLong(Split.OfLoader::bytes).sum();
  }

  private List<Split.OfLoader> splits(FileScan scan, Plugin loader) {
    return listings.computeIfAbsent(
        loader, unused -> run.plugins().splits(loader, scan.location()));
  }

  Flow plan(FileScan scan, FileFormat.Loader format, Demand demand) {
    Plugin loader = run.plugins().narrow(format.loader(), scan.location(), demand.usage()::uses);
    Flow.Source source =
        (block, next) -> {
          ClassBuilder code = block.code();
          Expression reader = code.plugin(Plugins.Reader.class, loader);
          next.accept(
              Flow.loopOver(reader, block),
              (field, where) ->
                  where.remember(
                      List.of(reader, field),
                      () ->
                          Value.ofObject(
                                  where.keep(
                                      Expressions.call(
                                          reader, "field", Expressions.constant(field))))
                              .asType(
                                  scan.getRowType().getFieldList().get(field).getType(), where)));
        };
    return Flow.from(source, List.copyOf(splits(scan, loader)));
  }
}
