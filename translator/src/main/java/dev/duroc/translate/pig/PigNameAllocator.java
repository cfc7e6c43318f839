package dev.duroc.translate.pig;

import dev.duroc.latin.syntax.PigKeywords;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** Allocates unique names that are valid in Pig. */
final class PigNameAllocator {
  private static final int MAX_LENGTH = 40;

  private final Set<String> taken = new HashSet<>();

  String field(String preferredName) {
    String name = sanitized(preferredName);
    return unique(PigKeywords.isFieldName(name) ? name : name + "_value");
  }

  String alias(String preferredName) {
    String name = sanitized(preferredName).toLowerCase(Locale.ROOT);
    return unique(PigKeywords.isAlias(name) ? name : plural(name));
  }

  boolean isFree(String alias) {
    return !taken.contains(sanitized(alias).toLowerCase(Locale.ROOT));
  }

  /** Makes a name available again. */
  void release(String name) {
    taken.remove(name);
  }

  /** Reduces a name to the characters that Pig allows. The result may still be a keyword. */
  static String sanitized(String name) {
    String plain = StringUtils.stripAccents(name).replaceAll("[^A-Za-z0-9_]+", "_");
    plain = StringUtils.strip(StringUtils.left(plain, MAX_LENGTH), "_");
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
