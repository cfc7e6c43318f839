package dev.duroc.latin.extension;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.PluginAggregate;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import org.jspecify.annotations.Nullable;

/**
 * A UDF, resolved for one call site.
 *
 * @param parameters the type to cast each argument to; empty if the number of arguments is unknown
 * @param method the operator that evaluates the function on a tuple of the arguments
 * @param steps the partial aggregation steps, if the function takes one bag and is algebraic
 */
public record UserFunction(
    ImmutableList<PigType> parameters,
    Field result,
    JavaMethodOperator method,
    @Nullable Steps steps) {

  /**
   * The steps of an algebraic function. A partial result is a tuple with no schema.
   *
   * @param first returns the partial result for one tuple of the bag
   * @param last returns the final result from a partial result
   */
  public record Steps(JavaMethodOperator first, PluginAggregate merge, JavaMethodOperator last) {}
}
