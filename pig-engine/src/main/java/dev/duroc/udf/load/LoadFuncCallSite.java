package dev.duroc.udf.load;

import com.google.common.collect.ImmutableList;
import dev.duroc.builtin.type.Schema;
import dev.duroc.udf.context.CallSite;
import dev.duroc.udf.context.TaskPlugins;
import dev.duroc.udf.spec.CacheFile;
import dev.duroc.udf.spec.UdfSpec;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A LOAD by way of a LoadFunc.
 *
 * @param declared what its AS says
 * @param schema the types that the rows are cast to
 * @param kept the fields that the loader has agreed to give, or none if it gives all
 */
public record LoadFuncCallSite(
    UdfSpec spec,
    @Nullable Schema declared,
    @Nullable Schema schema,
    ImmutableList<CacheFile> files,
    ImmutableList<Integer> kept)
    implements CallSite {

  /** Where the loader's tuples have a field of the schema. */
  int placeOf(int field) {
    return kept.isEmpty() ? field : kept.indexOf(field);
  }

  @Override
  public Instance open(TaskPlugins task) throws IOException {
    return new LoadFuncInstance(this, task);
  }

  @Override
  public String toString() {
    return spec.label();
  }
}
