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
 * @param kept the fields that the loader has agreed to give, or none if it gives all
 */
record LoadSite(
    Recipe recipe,
    @Nullable Schema declared,
    @Nullable Schema schema,
    ImmutableList<WantedFile> files,
    ImmutableList<Integer> kept)
    implements Site {

  /** Where the loader's tuples have a field of the schema. */
  int placeOf(int field) {
    return kept.isEmpty() ? field : kept.indexOf(field);
  }

  @Override
  public Instance open(TaskPlugins task) throws IOException {
    return new LoaderInstance(this, task);
  }

  @Override
  public String toString() {
    return recipe.label();
  }
}
