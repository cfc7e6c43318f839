package dev.duroc.translate.pig;

import dev.duroc.latin.syntax.PigKeywords;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** Hands out names that Pig accepts and that differ from each other. */
final class PigNameAllocator {
  private static final int LONGEST = 40;

  private final Set<String> taken = new HashSet<>();

  String field(String wish) {
    String name = sanitized(wish);
    return unique(PigKeywords.isFieldName(name) ? name : name + "_value");
  }

  String alias(String wish) {
    String name = sanitized(wish).toLowerCase(Locale.ROOT);
    return unique(PigKeywords.isAlias(name) ? name : plural(name));
  }

  boolean isFree(String alias) {
    return !taken.contains(sanitized(alias).toLowerCase(Locale.ROOT));
  }

  /** Lets a name be handed out again. */
  void release(String name) {
    taken.remove(name);
  }

  /** The name in the letters that Pig allows. It may still be a keyword. */
  static String sanitized(String name) {
    String plain = StringUtils.stripAccents(name).replaceAll("[^A-Za-z0-9_]+", "_");
    plain = StringUtils.strip(StringUtils.left(plain, LONGEST), "_");
    return plain.isEmpty() ? "unnamed" : Character.isLetter(plain.charAt(0)) ? plain : "n" + plain;
  }

  static String plural(String noun) {
    if (noun.matches("(?i).*[^aeiou]y")) {
      return noun.substring(0, noun.length() - 1) + "ies";
    }
    return noun.matches("(?i).*(s|x|ch|sh|ed|old|ing|ly)")
        ? noun + (PigKeywords.isAlias(noun) && noun.endsWith("s") ? "" : "_rows")
        : noun + "s";
  }

  private String unique(String name) {
    String candidate = name;
    for (int number = 2; !taken.add(candidate); number++) {
      candidate = name + "_" + number;
    }
    return candidate;
  }
}
