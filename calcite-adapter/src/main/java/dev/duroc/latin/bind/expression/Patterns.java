package dev.duroc.latin.bind.expression;

import dev.duroc.builtin.StringFunctions;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.latin.bind.scope.Value;
import dev.duroc.latin.plan.Term;
import dev.duroc.latin.syntax.Lexicon;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.commons.lang3.StringUtils;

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
                        ? "any text is `.*`, not `*`: write `"
                            + Lexicon.quote(text.replaceAll("(?<!\\.)\\*", ".*"))
                            + "`"
                        : "to mean a character such as `(` or `*` itself, put `\\\\` before it"));
      }
    }
    return Optional.empty();
  }

  /** The warning for a constant with a {@code %} and no wildcard, should it match nothing. */
  static Optional<Diagnostic> meantForLike(Value pattern) {
    return pattern.term() instanceof Term.Constant constant
            && constant.value() instanceof String text
            && text.contains("%")
            && !StringUtils.containsAny(text, "*+?[\\")
        ? Optional.of(
            Diagnostic.warning(
                    "MATCHES takes a regular expression for the whole value, where `%` is a plain character")
                .at(pattern.span())
                .because("no value matched")
                .fix("any text is `.*`: write `" + Lexicon.quoteLikeAsRegex(text) + "`"))
        : Optional.empty();
  }

  static void fail(Diagnostic mistake) {
    throw mistake.toException();
  }
}
