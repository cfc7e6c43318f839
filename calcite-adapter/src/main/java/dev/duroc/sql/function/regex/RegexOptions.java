package dev.duroc.sql.function.regex;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.sql.function.base.FunctionErrors;

/**
 * The options of a regular expression, as its flags set them.
 *
 * @param dotStopsAtNewline whether {@code .} and negated bracket expressions exclude a line break
 * @param anchorsMatchLines whether {@code ^} and {@code $} also match beside a line break
 * @param expanded whether white space and comments in the pattern are ignored
 */
record RegexOptions(
    Syntax syntax,
    boolean ignoreCase,
    boolean dotStopsAtNewline,
    boolean anchorsMatchLines,
    boolean expanded) {
  /** The language in which a pattern is written. */
  enum Syntax {
    POSTGRESQL,
    JAVA,
    LITERAL
  }

  /** Parses flags. Of two that conflict, the later one applies. */
  static RegexOptions of(String flags) {
    Syntax syntax = Syntax.POSTGRESQL;
    boolean ignoreCase = false;
    boolean dot = false;
    boolean anchors = false;
    boolean expanded = false;
    for (int flag : flags.codePoints().toArray()) {
      switch (flag) {
        case 'i', 'c' -> ignoreCase = flag == 'i';
        case 'x', 't' -> expanded = flag == 'x';
        case 'q' -> syntax = Syntax.LITERAL;
        case 'j' -> syntax = Syntax.JAVA;
        case 'n', 'm', 'p', 'w', 's' -> {
          dot = flag != 'w' && flag != 's';
          anchors = flag != 'p' && flag != 's';
        }
        case 'b', 'e' ->
            throw Diagnostic.unsupported("the regular expression flag `" + (char) flag + "`")
                .fix("write the pattern in the default syntax")
                .toException();
        case 'g' ->
            throw FunctionErrors.badArgument(
                "only REGEXP_REPLACE and REGEXP_MATCHES take the flag `g`");
        default ->
            throw FunctionErrors.badArgument(
                "the flag `"
                    + Character.toString(flag)
                    + "` is not one of c, g, i, j, m, n, p, q, s, t, w and x");
      }
    }
    return new RegexOptions(syntax, ignoreCase, dot, anchors, expanded);
  }
}
