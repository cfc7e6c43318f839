package dev.duroc.sql.function.text;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sql.function.base.CompiledPatternCache;
import dev.duroc.sql.function.base.FunctionErrors;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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
      Pattern.compile(
          "(?s)(EEEE|FM|MI|PL|PR|RN|SG|TH|[90.,BCDGLSV]|eeee|fm|mi|pl|pr|rn|sg|th|[bcdglsv])"
              + "|\"((?:\\\\.|[^\"])*+)\"?|\\\\(\")|.");

  /** The codes that cannot be in one template. */
  private static final List<Set<String>> CONFLICTS =
      Stream.of(
              "S MI", "S PL", "S SG", "S PR", "PR MI", "PR PL", "PR SG", "V .", "EEEE FM", "EEEE S",
              "EEEE MI", "EEEE PL", "EEEE SG", "EEEE PR", "EEEE V", "EEEE RN")
          .map(pair -> Set.of(pair.split(" ", -1)))
          .toList();

  private static final List<String> ROMAN_DIGITS =
      List.of("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX");
  private static final int ROMAN_WIDTH = 15;
  private static final int MAX_ROMAN = 3999;

  private static NumberTemplate of(String template) {
    List<String> codes = CODE.matcher(template).results().map(NumberTemplate::code).toList();
    String places = String.join("", codes.stream().filter(c -> "90.".contains(c)).toList());
    if (places.indexOf('.') != places.lastIndexOf('.')) {
      throw FunctionErrors.badArgument(
          "the template `" + template + "` has more than one decimal point");
    }
    if (CONFLICTS.stream().anyMatch(codes::containsAll)) {
      throw Diagnostic.error(
              ErrorCode.SYNTAX, "the template `" + template + "` has codes that cannot be combined")
          .fix(
              "use one code for the sign, no point with `V`, and only digits and a point with `EEEE`")
          .toException();
    } else if (codes.contains("V") && codes.lastIndexOf("0") > codes.indexOf("V")) {
      throw Diagnostic.unsupported("`0` after `V` in a number template")
          .fix("write `9`")
          .toException();
    }
    return new NumberTemplate(codes, places, !codes.contains("FM"));
  }

  private static String code(MatchResult match) {
    if (match.group(2) != null) {
      return '"' + match.group(2).replaceAll("(?s)\\\\(.)", "$1");
    } else if (match.group(1) == null) {
      return '"' + (match.group(3) == null ? match.group() : match.group(3));
    }
    String code =
        match.group().matches("th|rn") ? match.group() : TextFunctions.upper(match.group());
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
    boolean signed = Math.copySign(1, value) < 0;
    if (codes.contains("EEEE")) {
      return write(exact.round(new MathContext(scale() + 1, RoundingMode.HALF_EVEN)), signed);
    } else if (shift() > 0) {
      return write(
          new BigDecimal(value * Math.pow(10, shift()))
              .setScale(0, RoundingMode.HALF_EVEN)
              .movePointLeft(shift()),
          signed);
    }
    int integerDigits = exact.setScale(0, RoundingMode.HALF_EVEN).precision();
    int scale = Math.min(scale(), Math.max(0, reliableDigits - integerDigits));
    BigDecimal rounded = exact.setScale(scale, RoundingMode.HALF_EVEN);
    if (scale == scale()) {
      return write(rounded, signed);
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
    String text =
        new NumberTemplate(shorter, places.substring(0, kept), padded).write(rounded, signed);
    String last = Util.last(shorter);
    boolean lost = last.equals("MI") || (!hasPoint && (last.equals("S") || last.equals("PR")));
    return lost ? text.replaceFirst("[-+> ]$", "") : text;
  }

  public String write(BigDecimal value) {
    return write(value, /* signed= */ false);
  }

  /** With {@code signed}, even a zero has a minus sign. */
  private String write(BigDecimal value, boolean signed) {
    if (codes.contains("EEEE")) {
      return scientific(value, signed);
    }
    BigDecimal rounded = value.movePointRight(shift()).setScale(scale(), RoundingMode.HALF_UP);
    if (isRoman()) {
      return roman(value.setScale(0, RoundingMode.HALF_UP));
    }
    boolean negative = signed || rounded.signum() < 0;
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
        case "PL" -> text.append(negative ? blank() : "+");
        case "SG" -> text.append(negative ? '-' : '+');
        // The locale C has a space for a currency symbol.
        case "L" -> text.append(' ');
        case "FM", "S", "PR", "V", "B", "C" -> {}
        default -> text.append(code, 1, code.length());
      }
    }
    return text.toString();
  }

  /** The power of ten that {@code V} multiplies by. */
  public int shift() {
    return codes.contains("V")
        ? Collections.frequency(codes.subList(codes.indexOf("V"), codes.size()), "9")
        : 0;
  }

  private String scientific(BigDecimal value, boolean signed) {
    int exponent = value.signum() == 0 ? 0 : value.precision() - value.scale() - 1;
    BigDecimal significand =
        value.scaleByPowerOfTen(-exponent).setScale(scale(), RoundingMode.HALF_UP);
    return String.format(
        Locale.ROOT,
        "%s%se%+03d",
        value.signum() < 0 ? "" : signed ? "-" : " ",
        significand.toPlainString(),
        exponent);
  }

  private boolean isRoman() {
    return codes.contains("RN") || codes.contains("rn");
  }

  private String roman(BigDecimal value) {
    if (codes.size() > (padded ? 1 : 2)) {
      throw Diagnostic.unsupported("`RN` with other codes in a number template")
          .fix("format the parts separately")
          .toException();
    } else if (value.signum() <= 0 || value.compareTo(BigDecimal.valueOf(MAX_ROMAN)) > 0) {
      return "#".repeat(ROMAN_WIDTH);
    }
    String numeral = "";
    for (char digit : value.toPlainString().toCharArray()) {
      numeral = StringUtils.replaceChars(numeral, "IVXLC", "XLCDM") + ROMAN_DIGITS.get(digit - '0');
    }
    return Strings.padStart(
        codes.contains("rn") ? TextFunctions.lower(numeral) : numeral,
        padded ? ROMAN_WIDTH : 0,
        ' ');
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
    } else if (codes.contains("MI") || codes.contains("SG")) {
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
    if (isRoman() || codes.contains("V") || codes.contains("EEEE")) {
      throw Diagnostic.unsupported("parsing with `RN`, `V` or `EEEE` in a number template")
          .fix("cast the text to DECIMAL")
          .toException();
    } else if (!fits && digits.matches("\\d.*")) {
      throw Diagnostic.unsupported("parsing only a part of the number `" + text + "`")
          .fix("give the template a `9` for each digit, and the decimal point")
          .toException();
    } else if (!fits) {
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
