package dev.duroc.sqltype;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import java.text.Normalizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses numbers as spreadsheets display them: {@code $1,234.50}, {@code 9,5 %}, {@code (20)}. */
final class LocalizedNumberParser {
  private static final Pattern FORMATTED_NUMBER =
      Pattern.compile(
          "([-+−(\\p{Sc}\\h]*+)([\\d.,'’\\h]*\\d)([eE][-+]?\\d++)?([-−)%\\p{Sc}\\h]*+)");
  private static final Pattern AMERICAN =
      Pattern.compile(
          "(\\d*+|[1-9]\\d{0,2}((,\\d{3})+|(,\\d\\d)+,\\d{3}|(['’\\h]\\d{3})+))(\\.\\d++)?");
  private static final Pattern EUROPEAN =
      Pattern.compile("(\\d++|[1-9]\\d{0,2}((\\.\\d{3})+|(['’\\h]\\d{3})+))(,\\d++)?");

  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
  private static final CharMatcher SIGN = CharMatcher.anyOf("-+−()");
  private static final CharMatcher FULL_WIDTH = CharMatcher.inRange('！', '～');

  private LocalizedNumberParser() {}

  static @Nullable LocalizedValue read(String text) {
    Matcher parts =
        FORMATTED_NUMBER.matcher(
            FULL_WIDTH.matchesAnyOf(text)
                ? Normalizer.normalize(text, Normalizer.Form.NFKC)
                : text);
    if (!parts.matches()) {
      return null;
    }
    String affixes = parts.group(1) + parts.group(4);
    String unit = SIGN.or(CharMatcher.whitespace()).removeFrom(affixes);
    String sign =
        switch (SIGN.retainFrom(affixes)) {
          case "" -> "";
          case "+" -> "+";
          case "-", "−", "()" -> "-";
          default -> null;
        };
    String digits = parts.group(2);
    boolean american = AMERICAN.matcher(digits).matches();
    boolean european = EUROPEAN.matcher(digits).matches();
    if (sign == null || unit.length() > 1 || !(american || european)) {
      return null;
    }
    String exponent = requireNonNullElse(parts.group(3), "");
    return new LocalizedValue(
        american ? sign + plain(digits, '.') + exponent : null,
        european ? sign + plain(digits, ',') + exponent : null,
        unit);
  }

  private static String plain(String digits, char decimalMark) {
    return DIGIT.or(CharMatcher.is(decimalMark)).retainFrom(digits).replace(',', '.');
  }
}
