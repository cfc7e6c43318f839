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
 * A LOAD through a LoadFunc.
 *
 * @param declared the schema in its AS clause
 * @param schema the types that the rows are cast to
 * @param projection the fields of the projection that the loader has accepted, or empty if it
 *     returns all fields
 */
public record LoadFuncCallSite(
    UdfSpec spec,
    @Nullable Schema declared,
    @Nullable Schema schema,
    ImmutableList<CacheFile> files,
    ImmutableList<Integer> projection)
    implements CallSite {

  /** The position of a schema field in the loader's tuples. */
  int positionOf(int field) {
    return projection.isEmpty() ? field : projection.indexOf(field);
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
