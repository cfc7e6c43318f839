package dev.duroc.translate.pig;

import dev.duroc.latin.syntax.PigKeywords;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The singular and plural of English nouns, and of names that end in one. */
final class Nouns {
  /** Words that take no plural ending. */
  private static final Pattern UNCOUNTED =
      Pattern.compile(
          "(.*_)?(.*data|info|staff|personnel|people|history|inventory|stock|weather|equipment|table|tbl)");

  /** Words that are not nouns. */
  private static final Pattern OTHER_WORDS =
      Pattern.compile("(.*_)?(.*[a-z]{2}[^e]ed|sold|paid|born|due|.*[^ip]ly|.*\\d|(?!id|no)..?)");

  private Nouns() {}

  static String plural(String noun) {
    String word = noun.toLowerCase(Locale.ROOT);
    if (UNCOUNTED.matcher(word).matches()) {
      return noun;
    } else if (OTHER_WORDS.matcher(word).matches()) {
      return noun + "_rows";
    } else if (word.matches(".*[^aeiou]y")) {
      return StringUtils.chop(noun) + "ies";
    } else if (word.matches(".*(ss|us|x|ch|sh)")) {
      return noun + "es";
    }
    return !word.endsWith("s") ? noun + "s" : PigKeywords.isAlias(noun) ? noun : noun + "_rows";
  }

  static String singular(String noun) {
    return noun.matches(".*(movie|cookie|calorie)s")
        ? StringUtils.chop(noun)
        : noun.replaceFirst("(?<=..)ies$", "y")
            .replaceFirst("(?<=ss|x|ch|sh|tus|bus|nus|pus)es$", "")
            .replaceFirst("(?<=..[^siu])s$", "");
  }

  /**
   * A name in lower case, with an underscore between words: {@code LastName} is {@code last_name}.
   */
  static String words(String name) {
    return PigNameAllocator.sanitized(
            name.replaceAll("(?<=[a-z]{2})(?=[A-Z])|(?<=By|Of|In|To|On)(?=[A-Z][a-z])", "_"))
        .toLowerCase(Locale.ROOT);
  }

  /** The words of a table's name, without a prefix that only says that it is one. */
  static String ofTable(String name) {
    return words(name).replaceFirst("^tbl?_(?=[a-z]{3})", "");
  }
}
