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
 * Resolves user code, and Pig's own classes, by name. A lookup returns empty if the name is
 * unknown, and throws if the code exists but cannot be used as requested. The defaults find
 * nothing, whatever is registered.
 */
public interface UserCodeResolver {
  UserCodeResolver NONE = new UserCodeResolver() {};

  /** {@code REGISTER path [USING language [AS namespace]]} */
  record Registration(
      StringLiteral path, @Nullable StringLiteral language, @Nullable StringLiteral namespace) {}

  /**
   * One call of a function.
   *
   * @param arguments the argument schema, or null if the number of arguments is unknown
   * @param grouped whether the bag arguments come directly from a GROUP
   */
  record Call(FunctionSpec function, @Nullable Schema arguments, boolean grouped, Span span) {}

  default void register(Registration registration) {}

  /** Whether user code has this name, and so shadows any builtin of the same name. */
  default boolean shadows(String name) {
    return false;
  }

  /** Whether a jar that the user supplied has a class. */
  default boolean hasRegistered(String className) {
    return false;
  }

  /** Whether the function's name can be resolved. */
  default boolean has(FunctionSpec function) {
    return false;
  }

  /** The candidate names for spelling suggestions. */
  default Set<String> names() {
    return Set.of();
  }

  default Optional<UserFunction> function(Call call) {
    return Optional.empty();
  }

  /** Resolves the loader of {@code LOAD location USING function AS declared}. */
  default Optional<UserLoader> loader(
      FunctionSpec function, FileLocation location, @Nullable Schema declared) {
    return Optional.empty();
  }

  /** Resolves the storer for rows of {@code schema}. The storer may reject the schema. */
  default Optional<Plugin> storer(
      FunctionSpec function, FileLocation location, @Nullable Schema schema) {
    return Optional.empty();
  }

  /**
   * Resolves the comparator of {@code ORDER ... USING} to an operator {@code (bag, lambda)}, which
   * sorts the bag by the keys that the lambda returns.
   */
  default Optional<JavaMethodOperator> comparator(FunctionSpec function) {
    return Optional.empty();
  }

  /**
   * Resolves the class of {@code PARTITION BY} to an operator {@code (key, count)}, which returns
   * the key's partition number.
   */
  default Optional<JavaMethodOperator> partitioner(FunctionSpec function) {
    return Optional.empty();
  }
}
