package dev.duroc.udf;

import com.google.common.collect.ImmutableList;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A call of an EvalFunc.
 *
 * @param accumulates whether to use it as an Accumulator
 */
record FunctionSite(
    Recipe recipe,
    @Nullable Schema input,
    PigType result,
    boolean accumulates,
    ImmutableList<WantedFile> files)
    implements Site {

  @Override
  public Instance open(TaskPlugins task) {
    return new FunctionInstance(this, task);
  }
}
