package dev.duroc.sqllexer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Dialect;
import dev.duroc.dialect.Feature;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Decodes quoted strings and names: doubled quotes, continuations and escapes. */
final class StringLiterals {
  /** A doubled quote, or the gap between two parts of a string. */
  private static final String QUOTES = "''|'[\\s\\p{Z}]+'";

  private static final Pattern PLAIN = Pattern.compile(QUOTES);
  private static final Pattern MYSQL = Pattern.compile("(?s)" + QUOTES + "|\\\\[^%_]");
  private static final Pattern MYSQL_DOUBLE_QUOTED =
      Pattern.compile(MYSQL.pattern().replace('\'', '"'));
  static final Pattern UESCAPE = Pattern.compile("(?i)\\s*UESCAPE\\s*'([^\\s\\p{XDigit}+'\"])'");
  private static final Pattern ENDS_IN_UESCAPE = Pattern.compile("(?s)(.*['\"])" + UESCAPE);
  private static final Pattern BYTE = Pattern.compile("\\\\(?:([0-7]{1,3})|x(\\p{XDigit}{1,2}))");
  private static final Pattern EXTENDED =
      Pattern.compile(
          "(?s)"
              + QUOTES
              + "|(?<bytes>(?:"
              + BYTE
              + ")++)|\\\\(u\\p{XDigit}{4}|U\\p{XDigit}{8}|.)");

  private StringLiterals() {}

  static int firstQuote(String token) {
    return StringUtils.indexOfAny(token, '\'', '"', '`', '[');
  }

  static String decode(Span token) {
    String text = token.text();
    if (text.startsWith("$")) {
      int tag = text.indexOf('$', 1) + 1;
      return text.substring(tag, text.length() - tag);
    }
    if (text.regionMatches(true, 0, "q'", 0, 2)) {
      return text.substring(3, text.length() - 2);
    }
    int open = firstQuote(text);
    char quote = text.charAt(open) == '[' ? ']' : text.charAt(open);
    Matcher clause = open == 2 ? ENDS_IN_UESCAPE.matcher(text) : null;
    String mark = "\\";
    if (clause != null && clause.matches()) {
      text = clause.group(1);
      mark = clause.group(2);
    }
    String inside = text.substring(open + 1, text.length() - 1);
    if (inside.indexOf(quote) < 0 && !inside.contains(mark)) {
      return inside;
    } else if (quote != '`' && token.dialect().has(Feature.BACKSLASH_ESCAPES)) {
      return replace(
          quote == '"' ? MYSQL_DOUBLE_QUOTED : MYSQL,
          inside,
          escape -> mySqlEscape(escape, token.dialect()));
    } else if (Character.toUpperCase(text.charAt(0)) == 'E') {
      return paired(replace(EXTENDED, inside, escape -> extendedEscape(escape, token)), token);
    }
    String plain =
        quote == '\''
            ? replace(PLAIN, inside, StringLiterals::quotes)
            : inside.replace("" + quote + quote, "" + quote);
    return open == 2 ? paired(unicode(plain, mark, token), token) : plain;
  }

  /** Returns a text, or fails if an escape has left half of a surrogate pair in it. */
  private static String paired(String text, Span token) {
    if (text.codePoints().anyMatch(code -> Character.getType(code) == Character.SURROGATE)) {
      throw error("a Unicode escape is half of a surrogate pair", token);
    }
    return text;
  }

  private static String unicode(String text, String mark, Span token) {
    String quoted = Pattern.quote(mark);
    Pattern escapes =
        Pattern.compile(quoted + "(" + quoted + "|\\p{XDigit}{4}|\\+\\p{XDigit}{6})?");
    return replace(
        escapes,
        text,
        escape -> mark.equals(escape.group(1)) ? mark : unicodeEscape(escape, token));
  }

  private static String replace(Pattern escape, String text, Function<MatchResult, String> value) {
    return escape.matcher(text).replaceAll(match -> Matcher.quoteReplacement(value.apply(match)));
  }

  private static String quotes(MatchResult match) {
    return match.group().length() == 2 ? match.group().substring(1) : "";
  }

  private static String mySqlEscape(MatchResult escape, Dialect dialect) {
    if (escape.group().startsWith("\\")) {
      return control(escape.group().substring(1), "0bnrtZ", "\0\b\n\r\t\032");
    }
    return dialect.has(Feature.NO_DOUBLED_QUOTES) ? "" : quotes(escape);
  }

  private static String extendedEscape(MatchResult escape, Span token) {
    if (escape.group().startsWith("'")) {
      return quotes(escape);
    } else if (escape.group(1) != null) {
      return utf8(escape.group(), token);
    }
    String code = escape.group().substring(1);
    if (code.equalsIgnoreCase("u")) {
      throw error(
          "`\\" + code + "` takes " + (code.equals("u") ? "four" : "eight") + " hexadecimal digits",
          token);
    }
    return code.matches("(?i)u.+")
        ? codePoint(code.substring(1), token)
        : control(code, "bfnrt", "\b\f\n\r\t");
  }

  private static String unicodeEscape(MatchResult escape, Span token) {
    String code = escape.group(1);
    if (code == null) {
      throw error("a Unicode escape is `\\XXXX` or `\\+XXXXXX`", token);
    }
    return codePoint(code, token);
  }

  private static String control(String letter, String letters, String characters) {
    int index = letters.indexOf(letter);
    return index < 0 ? letter : characters.substring(index, index + 1);
  }

  private static String codePoint(String hexadecimal, Span token) {
    long code = Long.parseLong(hexadecimal, 16);
    if (code == 0 || code > Character.MAX_CODE_POINT) {
      throw error("no character has the code " + hexadecimal, token);
    }
    return Character.toString((int) code);
  }

  /** Octal and hexadecimal escapes are bytes, which together must be UTF-8. */
  private static String utf8(String escapes, Span token) {
    String bytes =
        replace(
            BYTE,
            escapes,
            escape ->
                Character.toString(
                    escape.group(1) == null
                        ? Integer.parseInt(escape.group(2), 16)
                        : Integer.parseInt(escape.group(1), 8) & 0xFF));
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes.getBytes(ISO_8859_1))).toString();
    } catch (CharacterCodingException e) {
      throw error("the bytes `" + escapes + "` are not UTF-8", token);
    }
  }

  private static DurocException error(String summary, Span token) {
    return Diagnostic.error(ErrorCode.SYNTAX, summary).at(token).toException();
  }
}
