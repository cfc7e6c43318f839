package dev.duroc.latin.bind;

import dev.duroc.builtin.StringFunctions;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.latin.plan.Term;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Checks regular expressions that are constants, before any row is read. */
final class Patterns {
  private Patterns() {}

  /** What is wrong with {@code pattern}, if it is a constant that does not compile. */
  static Optional<Diagnostic> check(Value pattern) {
    if (pattern.term() instanceof Term.Constant constant
        && constant.value() instanceof String text) {
      try {
        Pattern.compile(text);
      } catch (PatternSyntaxException mistake) {
        return Optional.of(
            Diagnostic.error(ErrorCode.BAD_VALUE, "this is not a regular expression")
                .at(pattern.span())
                .because(StringFunctions.lowerFirst(mistake.getDescription()))
                .fix(
                    text.startsWith("*") && text.length() > 1
                        ? "any text is `.*`, not `*`"
                        : "to mean a character such as `(` or `*` itself, put `\\\\` before it"));
      }
    }
    return Optional.empty();
  }

  static void fail(Diagnostic mistake) {
    throw mistake.toException();
  }
}
