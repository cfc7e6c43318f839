package dev.duroc.session.plan;

import dev.duroc.algebra.FileLocation;
import dev.duroc.algebra.Plugin;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.latin.extension.UserCodeResolver;
import dev.duroc.latin.extension.UserFunction;
import dev.duroc.latin.extension.UserLoader;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.StringLiteral;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The harmless classes of Pig and piggybank, where a LOAD with a schema needs no files. */
public record TranslationCodeResolver(UserCodeResolver harmless) implements UserCodeResolver {
  /** A loader that is only named. */
  private record Named(String className, List<String> arguments) implements Plugin {}

  @Override
  public boolean has(FunctionSpec function) {
    return harmless.has(function);
  }

  @Override
  public Optional<UserFunction> function(Call call) {
    return harmless.function(call);
  }

  @Override
  public Optional<UserLoader> loader(
      FunctionSpec function, FileLocation location, @Nullable Schema declared) {
    try {
      return harmless.loader(function, location, declared);
    } catch (DurocException e) {
      // A loader looks at its files for a schema of their own, and they may be out of reach.
      if (declared == null || !e.diagnostic().span().equals(location.span())) {
        throw e;
      }
      List<String> arguments = function.arguments().stream().map(StringLiteral::value).toList();
      return Optional.of(
          new UserLoader(new Named(function.name().text(), arguments), declared, null));
    }
  }
}
