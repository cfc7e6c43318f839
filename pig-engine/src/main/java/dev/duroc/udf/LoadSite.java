package dev.duroc.udf;

import com.google.common.collect.ImmutableList;
import dev.duroc.builtin.type.Schema;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A LOAD by way of a LoadFunc.
 *
 * @param declared what its AS says
 * @param schema the types that the rows are cast to
 */
record LoadSite(
    Recipe recipe,
    @Nullable Schema declared,
    @Nullable Schema schema,
    ImmutableList<WantedFile> files)
    implements Site {

  @Override
  public Instance open(TaskPlugins task) throws IOException {
    return new LoaderInstance(this, task);
  }

  @Override
  public String toString() {
    return recipe.label();
  }
}
