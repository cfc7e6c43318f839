package dev.duroc.diagnostic;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Converts any throwable into a diagnostic that a user can act on. */
public final class Exceptions {
  private Exceptions() {}

  /** Runs some work, converting anything that it throws into a {@link DurocException}. */
  public static <T extends @Nullable Object> T explaining(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException | Error e) {
      throw explain(e);
    }
  }

  /**
   * Returns the {@link DurocException} in the causal chain, if there is one, or else a new one that
   * describes the failure.
   */
  public static DurocException explain(Throwable thrown) {
    List<Throwable> causes = Throwables.getCausalChain(thrown);
    for (Throwable cause : causes) {
      if (cause instanceof DurocException userError) {
        return userError;
      }
    }
    DurocException explained = diagnose(causes).toException();
    explained.initCause(thrown);
    return explained;
  }

  public static DurocException cancelled() {
    return Diagnostic.error(ErrorCode.CANCELLED, "the statement was cancelled").toException();
  }

  private static Diagnostic diagnose(List<Throwable> causes) {
    if (causes.stream().anyMatch(OutOfMemoryError.class::isInstance)) {
      long megabytes = Runtime.getRuntime().maxMemory() >> 20;
      return Diagnostic.error(ErrorCode.OUT_OF_MEMORY, "out of memory")
          .because("this needs more than the " + megabytes + " MB that Java was given")
          .fix("give it more with -Xmx, as in `DUROC_OPTS=-Xmx" + 2 * megabytes + "m`");
    }
    if (causes.stream().anyMatch(StackOverflowError.class::isInstance)) {
      return Diagnostic.error(ErrorCode.LIMIT_EXCEEDED, "out of stack space")
          .because(
              "an expression, a chain of statements or a regular expression's match is too deep")
          .fix(
              "break it into smaller steps, or give Java more with -Xss, as in `DUROC_OPTS=-Xss512m`");
    }
    Throwable root = causes.get(causes.size() - 1);
    String message = root.toString().lines().findFirst().orElseThrow();
    if (root instanceof IOException) {
      return Diagnostic.error(ErrorCode.IO, "reading or writing failed")
          .because(requireNonNullElse(root.getMessage(), message));
    }
    return Diagnostic.error(
            ErrorCode.INTERNAL, "internal error: this is a bug in Duroc, not your mistake")
        .because(message)
        .fix("please report it, with the stack trace that `-v` prints");
  }
}
