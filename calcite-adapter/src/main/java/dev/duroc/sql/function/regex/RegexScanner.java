package dev.duroc.sql.function.regex;

import com.google.common.math.IntMath;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import org.jspecify.annotations.Nullable;

/** Reads the characters, numbers, character escapes and bracket expressions of a pattern. */
final class RegexScanner {
  static final int END = -1;

  private final String source;
  private final RegexOptions options;
  private int position;

  RegexScanner(String source, RegexOptions options) {
    this.source = source;
    this.options = options;
  }

  int peek() {
    return position < source.length() ? source.codePointAt(position) : END;
  }

  int next() {
    int character = peek();
    if (character == END) {
      throw invalid("it ends too soon");
    }
    position += Character.charCount(character);
    return character;
  }

  boolean accept(String text) {
    boolean found = source.startsWith(text, position);
    position += found ? text.length() : 0;
    return found;
  }

  /** Skips comments and, in the expanded syntax, white space. */
  void skipIgnored() {
    while (true) {
      if (accept("(?#")) {
        skipPast(')');
      } else if (options.expanded() && accept("#")) {
        skipPast('\n');
      } else if (options.expanded() && Character.isWhitespace(peek())) {
        next();
      } else {
        return;
      }
    }
  }

  private void skipPast(char last) {
    int index = source.indexOf(last, position);
    position = index < 0 ? source.length() : index + 1;
  }

  /** Consumes the brace that opens a bound. Any other brace is an ordinary character. */
  boolean acceptBound() {
    int start = position;
    if (accept("{")) {
      skipIgnored();
      if (isDigit(10)) {
        return true;
      }
    }
    position = start;
    return false;
  }

  boolean isDigit(int radix) {
    return peek() < 0x80 && Character.digit(peek(), radix) >= 0;
  }

  /** Reads a number. One that is too large for an int is read as the largest int. */
  int number(int radix, int minDigits, int maxDigits) {
    int value = 0;
    int digits = 0;
    for (; digits < maxDigits && isDigit(radix); digits++) {
      value =
          IntMath.saturatedAdd(
              IntMath.saturatedMultiply(value, radix), Character.digit(next(), radix));
    }
    if (digits < minDigits) {
      throw invalid("a digit is missing");
    }
    return value;
  }

  /** After a backslash, reads the number of a back reference, or returns 0 if there is none. */
  int backReference(int groups) {
    int start = position;
    int group = peek() == '0' ? 0 : number(10, 0, Integer.MAX_VALUE);
    if (position - start == 1 || group <= groups) {
      return group;
    }
    position = start;
    return 0;
  }

  /** After a backslash, reads an escape that stands for one character. */
  int escapedCharacter() {
    if (isDigit(8)) {
      return number(8, 1, peek() <= '3' ? 3 : 2);
    }
    int letter = next();
    int character =
        switch (letter) {
          case 'a' -> 0x07;
          case 'b' -> '\b';
          case 'B' -> '\\';
          case 'c' -> next() & 0x1f;
          case 'e' -> 0x1b;
          case 'f' -> '\f';
          case 'n' -> '\n';
          case 'r' -> '\r';
          case 't' -> '\t';
          case 'v' -> 0x0b;
          case 'u' -> number(16, 4, 4);
          case 'U' -> number(16, 8, 8);
          case 'x' -> number(16, 1, Integer.MAX_VALUE);
          default -> letter < 0x80 && Character.isLetterOrDigit(letter) ? END : letter;
        };
    if (!Character.isValidCodePoint(character)) {
      throw invalid("`\\" + Character.toString(letter) + "` is not a valid escape");
    }
    return character;
  }

  /** After its opening bracket, reads a bracket expression and returns it in Java's syntax. */
  String bracketExpression() {
    StringBuilder java = new StringBuilder("[");
    if (accept("^")) {
      java.append(options.dotStopsAtNewline() ? "^\\n" : "^");
    }
    do {
      String members = characterClass();
      if (members != null) {
        java.append(members);
      } else {
        int first = bracketCharacter();
        java.append(CharacterClasses.literal(first, true));
        if (atRange()) {
          next();
          int last = characterClass() == null ? bracketCharacter() : END;
          if (last < first) {
            throw invalid("a range of characters is not valid");
          }
          java.append('-').append(CharacterClasses.literal(last, true));
        }
      }
      if (atRange()) {
        throw invalid("a range of characters is not valid");
      }
    } while (!accept("]"));
    return java.append(']').toString();
  }

  private boolean atRange() {
    return peek() == '-' && !source.startsWith("-]", position);
  }

  private @Nullable String characterClass() {
    if (accept("[:")) {
      String name = until(":]");
      String members = CharacterClasses.named(name, options.ignoreCase());
      if (members == null) {
        throw invalid("there is no class `[:" + name + ":]`");
      }
      return members;
    }
    String members =
        peek() == '\\' && position + 1 < source.length()
            ? CharacterClasses.shorthand(source.charAt(position + 1))
            : null;
    position += members == null ? 0 : 2;
    return members;
  }

  private int bracketCharacter() {
    String element = accept("[.") ? until(".]") : accept("[=") ? until("=]") : null;
    if (element == null) {
      return accept("\\") ? escapedCharacter() : next();
    } else if (element.codePointCount(0, element.length()) != 1) {
      throw Diagnostic.unsupported(
              "the collating element `" + element + "` in a regular expression")
          .fix("write the character itself")
          .toException();
    }
    return element.codePointAt(0);
  }

  private String until(String closing) {
    int end = source.indexOf(closing, position);
    if (end < 0) {
      throw invalid("`" + closing + "` is missing");
    }
    String text = source.substring(position, end);
    position = end + closing.length();
    return text;
  }

  DurocException invalid(String reason) {
    return Diagnostic.error(
            ErrorCode.BAD_VALUE, "`" + source + "` is not a regular expression: " + reason)
        .fix("patterns are PostgreSQL's; for Java's syntax, start the pattern with `(?j)`")
        .toException();
  }
}
