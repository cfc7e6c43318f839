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

/** Validates constant regular expressions at bind time, before any row is read. */
final class RegexValidator {
  private RegexValidator() {}

  /** Returns the error for {@code pattern}, if it is a constant that does not compile. */
  static Optional<Diagnostic> check(NamedExpression pattern) {
    if (pattern.expression() instanceof BoundExpression.Constant constant
        && constant.value() instanceof String text) {
      try {
        Pattern.compile(text);
      } catch (PatternSyntaxException error) {
        return Optional.of(
            Diagnostic.error(ErrorCode.BAD_VALUE, "this is not a regular expression")
                .at(pattern.span())
                .because(PigStringFunctions.lowerFirst(error.getDescription()))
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

  /**
   * If the pattern is a constant that looks like a LIKE pattern (it has a {@code %} and no regex
   * wildcard), returns the warning to issue should it match nothing.
   */
  static Optional<Diagnostic> likePatternWarning(NamedExpression pattern) {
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

  static void fail(Diagnostic error) {
    throw error.toException();
  }
}
