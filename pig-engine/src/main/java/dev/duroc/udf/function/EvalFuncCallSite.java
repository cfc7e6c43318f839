package dev.duroc.udf.function;

import com.google.common.collect.ImmutableList;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.udf.context.CallSite;
import dev.duroc.udf.context.TaskPlugins;
import dev.duroc.udf.spec.CacheFile;
import dev.duroc.udf.spec.UdfSpec;
import org.jspecify.annotations.Nullable;

/**
 * A call of an EvalFunc.
 *
 * @param accumulates whether to call it through the Accumulator interface
 */
record EvalFuncCallSite(
    UdfSpec spec,
    @Nullable Schema input,
    PigType result,
    boolean accumulates,
    ImmutableList<CacheFile> files)
    implements CallSite {

  @Override
  public Instance open(TaskPlugins task) {
    return new EvalFuncInstance(this, task);
  }
}
