package dev.duroc.latin.extension;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.PluginAggregate;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import org.jspecify.annotations.Nullable;

/**
 * A function, resolved for one call.
 *
 * @param parameters the type to cast each argument to; empty where their number is not known
 * @param method takes the tuple of the arguments
 * @param steps how to work it out in parts, if it takes one bag and can be
 */
public record UserFunction(
    ImmutableList<PigType> parameters,
    Field result,
    JavaMethodOperator method,
    @Nullable Steps steps) {

  /**
   * The steps of an algebraic function. A partial result is a tuple with no schema.
   *
   * @param first gives the partial result of one tuple of the bag
   * @param last gives the function's result from a partial one
   */
  public record Steps(JavaMethodOperator first, PluginAggregate merge, JavaMethodOperator last) {}
}
