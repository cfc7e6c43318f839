package dev.duroc.sql.function.text;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.sql.function.base.CompiledPatternCache;
import dev.duroc.sql.function.base.FunctionErrors;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/**
 * A compiled number template in PostgreSQL's format codes, such as {@code FM9,990.00}.
 *
 * @param codes each code in upper case, and each run of literal text prefixed with {@code "}
 * @param places the digit positions, {@code 9} or {@code 0}, and the decimal point
 */
public record NumberTemplate(List<String> codes, String places, boolean padded) {
  public static final CompiledPatternCache<String, NumberTemplate> COMPILED =
      new CompiledPatternCache<>(NumberTemplate::of);

  private static final Pattern CODE =
      Pattern.compile("(?is)(EEEE|RN|PL|SG|[LVBC])|(FM|MI|PR|TH|[90.,DGS])|\"([^\"]*+)\"?|.");

  private static NumberTemplate of(String template) {
    List<String> codes = CODE.matcher(template).results().map(NumberTemplate::code).toList();
    String places = String.join("", codes.stream().filter(c -> "90.".contains(c)).toList());
    if (places.indexOf('.') != places.lastIndexOf('.')) {
      throw FunctionErrors.badArgument(
          "the template `" + template + "` has more than one decimal point");
    }
    return new NumberTemplate(codes, places, !codes.contains("FM"));
  }

  private static String code(MatchResult match) {
    if (match.group(1) != null) {
      throw Diagnostic.unsupported("`" + match.group() + "` in a number template")
          .fix("write fixed text, such as a currency symbol, in double quotes")
          .toException();
    } else if (match.group(2) == null) {
      return '"' + (match.group(3) == null ? match.group() : match.group(3));
    }
    String code = match.group().equals("th") ? "th" : TextFunctions.upper(match.group());
    return code.equals("D") ? "." : code.equals("G") ? "," : code;
  }

  /**
   * Formats a floating-point number, which is rounded from its binary value with ties to even. The
   * text ends where the number's reliable digits do, even if the template goes on.
   */
  public String write(double value, int reliableDigits) {
    if (!Double.isFinite(value)) {
      throw Diagnostic.unsupported(value + " in a number template")
          .fix("cast it to text")
          .toException();
    }
    BigDecimal exact = new BigDecimal(value);
    int integerDigits = exact.setScale(0, RoundingMode.HALF_EVEN).precision();
    int scale = Math.min(scale(), Math.max(0, reliableDigits - integerDigits));
    BigDecimal rounded = exact.setScale(scale, RoundingMode.HALF_EVEN);
    if (scale == scale()) {
      return write(rounded);
    }
    int point = places.indexOf('.');
    boolean hasPoint = scale > 0 || integerDigits > point;
    int kept = point + (hasPoint ? 1 + scale : 0);
    List<String> shorter = new ArrayList<>();
    int place = 0;
    for (String code : codes) {
      place += "90.".contains(code) ? 1 : 0;
      if (place <= kept || code.equals("S") || code.equals("PR") || code.equals("MI")) {
        shorter.add(code);
      }
    }
    // A sign at the end is lost with the places, but still keeps one from being written in front.
    String text = new NumberTemplate(shorter, places.substring(0, kept), padded).write(rounded);
    String last = Util.last(shorter);
    boolean lost = last.equals("MI") || (!hasPoint && (last.equals("S") || last.equals("PR")));
    return lost ? text.replaceFirst("[-+> ]$", "") : text;
  }

  public String write(BigDecimal value) {
    BigDecimal rounded = value.setScale(scale(), RoundingMode.HALF_UP);
    boolean negative = rounded.signum() < 0;
    String digits = digits(rounded.abs());
    StringBuilder text = new StringBuilder();
    int place = 0;
    boolean started = false;
    for (String code : codes) {
      switch (code) {
        case "9", "0", "." -> {
          char digit = digits.charAt(place++);
          if (digit != ' ' && !started) {
            text.append(leadingSign(negative));
            started = true;
          }
          text.append(digit == ' ' ? blank() : digit);
          text.append(place == places.length() ? trailingSign(negative) : "");
        }
        case "," -> text.append(started ? "," : blank());
        case "MI" -> text.append(negative ? "-" : blank());
        case "TH", "th" ->
            text.append(negative || scale() > 0 ? "" : ordinalSuffix(digits, code.equals("TH")));
        case "FM", "S", "PR" -> {}
        default -> text.append(code, 1, code.length());
      }
    }
    return text.toString();
  }

  /**
   * The character for each digit position: a space if the position is unused, and # if the number
   * does not fit.
   */
  private String digits(BigDecimal magnitude) {
    String digits = magnitude.toPlainString() + (places.endsWith(".") ? " " : "");
    int point = StringUtils.substringBefore(places, '.').length();
    if (digits.startsWith("0.")) {
      boolean bare =
          !padded && magnitude.signum() == 0 && places.lastIndexOf('0') < point && point > 0;
      digits = digits.substring(bare ? 0 : 1);
    }
    if (digits.length() > places.length()) {
      return CharMatcher.isNot('.').replaceFrom(places, '#');
    }
    char[] filled = Strings.padStart(digits, places.length(), ' ').toCharArray();
    for (int i = places.indexOf('0'); i >= 0 && i < point && filled[i] == ' '; i++) {
      filled[i] = '0';
    }
    int lastKept = Math.max(point, places.lastIndexOf('0'));
    for (int i = filled.length - 1; !padded && i > lastKept && filled[i] == '0'; i--) {
      filled[i] = ' ';
    }
    return new String(filled);
  }

  private String leadingSign(boolean negative) {
    if (codes.contains("S")) {
      return hasLeadingSign() ? (negative ? "-" : "+") : "";
    } else if (codes.contains("MI")) {
      return "";
    }
    return !negative ? blank() : codes.contains("PR") ? "<" : "-";
  }

  private String trailingSign(boolean negative) {
    if (codes.contains("S") && !hasLeadingSign()) {
      return negative ? "-" : "+";
    }
    return !codes.contains("PR") ? "" : negative ? ">" : blank();
  }

  private boolean hasLeadingSign() {
    return codes.subList(0, codes.indexOf("S")).stream().noneMatch("90."::contains);
  }

  /** Parses the digits, the decimal point and the sign, and skips everything else. */
  public BigDecimal read(String text) {
    String digits = CharMatcher.anyOf("0123456789.").retainFrom(text);
    boolean fits =
        digits.matches("\\d+\\.?\\d*|\\.\\d+")
            && (places.contains(".") || !digits.contains("."))
            && StringUtils.substringBefore(digits, '.').length()
                <= StringUtils.substringBefore(places, '.').length();
    if (!fits) {
      throw FunctionErrors.badArgument("`" + text + "` is not a number that fits the template");
    }
    int kept = digits.contains(".") ? digits.indexOf('.') + 1 + scale() : digits.length();
    BigDecimal magnitude = new BigDecimal(StringUtils.left(digits, kept));
    return CharMatcher.anyOf("-<").matchesAnyOf(text) ? magnitude.negate() : magnitude;
  }

  public static String ordinalSuffix(String digits, boolean upper) {
    boolean teen = digits.length() > 1 && digits.charAt(digits.length() - 2) == '1';
    String suffix =
        switch (teen ? "" : StringUtils.right(digits, 1)) {
          case "1" -> "st";
          case "2" -> "nd";
          case "3" -> "rd";
          default -> "th";
        };
    return upper ? TextFunctions.upper(suffix) : suffix;
  }

  public int scale() {
    return StringUtils.substringAfter(places, '.').length();
  }

  private String blank() {
    return padded ? " " : "";
  }
}
