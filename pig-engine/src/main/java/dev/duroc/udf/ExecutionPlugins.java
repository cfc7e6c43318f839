package dev.duroc.udf;

import dev.duroc.algebra.FileLocation;
import dev.duroc.algebra.Plugin;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.runtime.PluginFactory;
import dev.duroc.runtime.Split;
import dev.duroc.runtime.Task;
import dev.duroc.udf.context.PigBackEnd;
import dev.duroc.udf.context.TaskPlugins;
import dev.duroc.udf.load.LoadFuncCallSite;
import dev.duroc.udf.load.LoadFuncResolver;
import dev.duroc.udf.load.LoaderPushdown;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.calcite.rex.RexNode;

/** Gives the engine the user's functions and loaders for one execution. */
public record ExecutionPlugins(PigBackEnd backEnd) implements PluginFactory {
  @Override
  public Instances enter(Task task) {
    return new TaskPlugins(backEnd, task);
  }

  @Override
  public List<Split.OfLoader> splits(Plugin loader, FileLocation location) {
    LoadFuncCallSite site = (LoadFuncCallSite) loader;
    backEnd.provide(site.spec(), site.files());
    return LoadFuncResolver.splits(backEnd.front(), site, location);
  }

  @Override
  public Plugin pushDown(
      Plugin loader, FileLocation location, IntPredicate used, List<RexNode> predicates) {
    return LoaderPushdown.push(
        backEnd.front(), (LoadFuncCallSite) loader, location, used, predicates);
  }

  @Override
  public List<Diagnostic> takeWarnings() {
    return backEnd.warnings().take();
  }

  @Override
  public void close() {
    backEnd.close();
  }
}
