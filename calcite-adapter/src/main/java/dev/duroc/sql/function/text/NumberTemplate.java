package dev.duroc.sql.function.text;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.sql.function.base.CompiledPatternCache;
import dev.duroc.sql.function.base.FunctionErrors;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * A layout for numbers in PostgreSQL's codes, such as {@code FM9,990.00}.
 *
 * @param codes each code in capitals, and each stretch of fixed text after a {@code "}
 * @param places the places for digits, {@code 9} or {@code 0}, and the point among them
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
      throw FunctionErrors.badArgument("the template `" + template + "` has more than one point");
    }
    return new NumberTemplate(codes, places, !codes.contains("FM"));
  }

  private static String code(MatchResult match) {
    if (match.group(1) != null) {
      throw Diagnostic.unsupported("`" + match.group() + "` in a number's template")
          .fix("write fixed text, such as a currency's sign, in double quotes")
          .toException();
    } else if (match.group(2) == null) {
      return '"' + (match.group(3) == null ? match.group() : match.group(3));
    }
    String code = match.group().equals("th") ? "th" : TextFunctions.upper(match.group());
    return code.equals("D") ? "." : code.equals("G") ? "," : code;
  }

  public String write(BigDecimal value) {
    BigDecimal rounded = value.setScale(scale(), RoundingMode.HALF_UP);
    boolean negative = rounded.signum() < 0;
    String digits = digits(rounded.abs());
    StringBuilder text = new StringBuilder();
    int place = 0;
    boolean begun = false;
    for (String code : codes) {
      switch (code) {
        case "9", "0", "." -> {
          char digit = digits.charAt(place++);
          if (digit != ' ' && !begun) {
            text.append(leadingSign(negative));
            begun = true;
          }
          text.append(digit == ' ' ? blank() : digit);
          text.append(place == places.length() ? trailingSign(negative) : "");
        }
        case "," -> text.append(begun ? "," : blank());
        case "MI" -> text.append(negative ? "-" : blank());
        case "TH", "th" ->
            text.append(negative || scale() > 0 ? "" : ordinalSuffix(digits, code.equals("TH")));
        case "FM", "S", "PR" -> {}
        default -> text.append(code, 1, code.length());
      }
    }
    return text.toString();
  }

  /** What stands in each of the places: a space where it is not needed, and # if none would do. */
  private String digits(BigDecimal size) {
    String digits = size.toPlainString() + (places.endsWith(".") ? " " : "");
    int point = StringUtils.substringBefore(places, '.').length();
    if (digits.startsWith("0.")) {
      boolean bare = !padded && size.signum() == 0 && places.lastIndexOf('0') < point && point > 0;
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
      return signLeads() ? (negative ? "-" : "+") : "";
    } else if (codes.contains("MI")) {
      return "";
    }
    return !negative ? blank() : codes.contains("PR") ? "<" : "-";
  }

  private String trailingSign(boolean negative) {
    if (codes.contains("S") && !signLeads()) {
      return negative ? "-" : "+";
    }
    return !codes.contains("PR") ? "" : negative ? ">" : blank();
  }

  private boolean signLeads() {
    return codes.subList(0, codes.indexOf("S")).stream().noneMatch("90."::contains);
  }

  /** Reads the digits, the point and the sign, and passes over all else. */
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
    BigDecimal size = new BigDecimal(StringUtils.left(digits, kept));
    return CharMatcher.anyOf("-<").matchesAnyOf(text) ? size.negate() : size;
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
