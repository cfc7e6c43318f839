package dev.duroc.udf;

import dev.duroc.algebra.FileLocation;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.extension.UserCodeResolver;
import dev.duroc.latin.extension.UserCodeResolver.Registration;
import dev.duroc.latin.extension.UserFunction;
import dev.duroc.latin.extension.UserLoader;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.udf.classpath.AllowList;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * As much of a session's code as the {@link dev.duroc.udf.classpath.AllowList} has, for a script
 * that nobody vouches for.
 */
record AllowListedCode(UserCode code) implements UserCodeResolver {
  @Override
  public void register(Registration registration) {
    if (!UserCode.isBundled(registration)) {
      throw refusal("REGISTER", registration.path().span());
    }
  }

  @Override
  public boolean has(FunctionSpec function) {
    return code.has(function);
  }

  @Override
  public Optional<UserFunction> function(Call call) {
    admit(call.function());
    return code.function(call);
  }

  @Override
  public Optional<UserLoader> loader(
      FunctionSpec function, FileLocation location, @Nullable Schema declared) {
    admit(function);
    return code.loader(function, location, declared);
  }

  private void admit(FunctionSpec function) {
    if (code.recipe(function)
        .filter(spec -> !AllowList.has(spec.className()) || !AllowList.mayLoad(spec))
        .isPresent()) {
      throw refusal("`" + function.name() + "`", function.name().span());
    }
  }

  private static DurocException refusal(String what, Span span) {
    return Diagnostic.error(ErrorCode.FORBIDDEN, "the script of a view cannot hold " + what)
        .at(span)
        .because("a query runs only the harmless classes of Pig and piggybank")
        .fix("run the script itself, and query what it stores")
        .toException();
  }
}
