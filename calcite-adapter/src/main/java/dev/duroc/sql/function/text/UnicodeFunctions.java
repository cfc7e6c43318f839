package dev.duroc.sql.function.text;

import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import java.text.Normalizer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ObjectUtils;

/** Unicode's normal forms and escapes. */
public final class UnicodeFunctions {
  private static final String ESCAPE =
      "\\\\(?:\\\\|u?(\\p{XDigit}{4})|\\+(\\p{XDigit}{6})|U(\\p{XDigit}{8})|)";

  private UnicodeFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(UnicodeFunctions.class, FunctionCategory.ENCODINGS);
    family
        .function("NORMALIZE(text [, form])", "The text in the normal form NFC, NFD, NFKC or NFKD.")
        .binary("normalize", TEXT)
        .optional(1)
        .example("LENGTH(NORMALIZE('e' || CHR(769)))", "1");
    family
        .function(
            "UNISTR(text)", "The text with escapes such as \\00e9 replaced by their characters.")
        .unary("unescape", TEXT)
        .example("UNISTR('caf\\00e9')", "café");
    return family;
  }

  public static String normalize(String text) {
    return normalize(text, "NFC");
  }

  public static String normalize(String text, String form) {
    if (!form.matches("(?i)NFK?[CD]")) {
      throw FunctionErrors.badArgument("the form `" + form + "` is not NFC, NFD, NFKC or NFKD");
    }
    return Normalizer.normalize(text, Normalizer.Form.valueOf(TextFunctions.upper(form)));
  }

  public static String unescape(String text) {
    String result =
        Pattern.compile(ESCAPE)
            .matcher(text)
            .replaceAll(escape -> Matcher.quoteReplacement(character(escape)));
    if (!UTF_8.newEncoder().canEncode(result)) {
      throw FunctionErrors.badArgument("the text has half of a surrogate pair");
    }
    return result;
  }

  private static String character(MatchResult escape) {
    if (escape.group().equals("\\\\")) {
      return "\\";
    }
    String digits =
        ObjectUtils.firstNonNull(escape.group(1), escape.group(2), escape.group(3), "0");
    long code = Long.parseLong(digits, 16);
    if (code == 0 || code > Character.MAX_CODE_POINT) {
      throw FunctionErrors.badArgument(
          "`" + escape.group() + "` is not the escape of a character, such as `\\00e9`");
    }
    return Character.toString((int) code);
  }
}
