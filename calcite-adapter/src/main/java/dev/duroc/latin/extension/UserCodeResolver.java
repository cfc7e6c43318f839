package dev.duroc.latin.extension;

import dev.duroc.algebra.FileLocation;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.Plugin;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.StringLiteral;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds users' code, and Pig's own, by name. A lookup is empty if nothing has the name, and throws
 * if something has it that cannot be used as asked. The defaults find nothing, whatever is
 * registered.
 */
public interface UserCodeResolver {
  UserCodeResolver NONE = new UserCodeResolver() {};

  /** {@code REGISTER path [USING language [AS namespace]]} */
  record Registration(
      StringLiteral path, @Nullable StringLiteral language, @Nullable StringLiteral namespace) {}

  /**
   * One call of a function.
   *
   * @param arguments null if their number is not known
   * @param grouped whether the bags among the arguments come straight from a GROUP
   */
  record Call(FunctionSpec function, @Nullable Schema arguments, boolean grouped, Span span) {}

  default void register(Registration registration) {}

  /** Whether a user's code has this name, and so hides any builtin that has it too. */
  default boolean hides(String name) {
    return false;
  }

  /** Whether anything has this name. */
  default boolean has(FunctionSpec function) {
    return false;
  }

  /** The names to suggest for one that is misspelt. */
  default Set<String> names() {
    return Set.of();
  }

  default Optional<UserFunction> function(Call call) {
    return Optional.empty();
  }

  /** The loader of {@code LOAD location USING function AS declared}. */
  default Optional<UserLoader> loader(
      FunctionSpec function, FileLocation location, @Nullable Schema declared) {
    return Optional.empty();
  }

  /** The storer of rows that have {@code schema}, which it may refuse. */
  default Optional<Plugin> storer(
      FunctionSpec function, FileLocation location, @Nullable Schema schema) {
    return Optional.empty();
  }

  /**
   * For {@code ORDER ... USING}: the routine {@code (bag, lambda)}, which sorts by the keys that
   * the lambda gives.
   */
  default Optional<JavaMethodOperator> comparator(FunctionSpec function) {
    return Optional.empty();
  }

  /**
   * For {@code PARTITION BY}: the routine {@code (key, count)}, which gives the part that holds the
   * key.
   */
  default Optional<JavaMethodOperator> partitioner(FunctionSpec function) {
    return Optional.empty();
  }
}
