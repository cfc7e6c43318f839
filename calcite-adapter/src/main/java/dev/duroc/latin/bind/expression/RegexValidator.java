package dev.duroc.latin.bind.expression;

import dev.duroc.builtin.PigStringFunctions;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.latin.bind.scope.NamedExpression;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.syntax.PigKeywords;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.commons.lang3.StringUtils;

/** Checks regular expressions that are constants, before any row is read. */
final class RegexValidator {
  private RegexValidator() {}

  /** What is wrong with {@code pattern}, if it is a constant that does not compile. */
  static Optional<Diagnostic> check(NamedExpression pattern) {
    if (pattern.expression() instanceof BoundExpression.Constant constant
        && constant.value() instanceof String text) {
      try {
        Pattern.compile(text);
      } catch (PatternSyntaxException mistake) {
        return Optional.of(
            Diagnostic.error(ErrorCode.BAD_VALUE, "this is not a regular expression")
                .at(pattern.span())
                .because(PigStringFunctions.lowerFirst(mistake.getDescription()))
                .fix(
                    text.startsWith("*") && text.length() > 1
                        ? "any text is `.*`, not `*`: write `"
                            + PigKeywords.quote(text.replaceAll("(?<!\\.)\\*", ".*"))
                            + "`"
                        : "to mean a character such as `(` or `*` itself, put `\\\\` before it"));
      }
    }
    return Optional.empty();
  }

  /** The warning for a constant with a {@code %} and no wildcard, should it match nothing. */
  static Optional<Diagnostic> meantForLike(NamedExpression pattern) {
    return pattern.expression() instanceof BoundExpression.Constant constant
            && constant.value() instanceof String text
            && text.contains("%")
            && !StringUtils.containsAny(text, "*+?[\\")
        ? Optional.of(
            Diagnostic.warning(
                    "MATCHES takes a regular expression for the whole value, where `%` is a plain character")
                .at(pattern.span())
                .because("no value matched")
                .fix("any text is `.*`: write `" + PigKeywords.quoteLikeAsRegex(text) + "`"))
        : Optional.empty();
  }

  static void fail(Diagnostic mistake) {
    throw mistake.toException();
  }
}
