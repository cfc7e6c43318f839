package dev.duroc.translate.pig;

import dev.duroc.latin.syntax.PigKeywords;
import java.util.HashSet;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** Allocates unique names that are valid in Pig. */
final class PigNameAllocator {
  private static final int MAX_LENGTH = 48;

  private final Set<String> taken = new HashSet<>();

  String field(String preferredName) {
    String name = sanitized(preferredName);
    return unique(PigKeywords.isFieldName(name) ? name : name + "_value");
  }

  String alias(String preferredName) {
    String name = Nouns.words(preferredName);
    return unique(PigKeywords.isAlias(name) ? name : Nouns.plural(name));
  }

  boolean isFree(String alias) {
    return !taken.contains(Nouns.words(alias));
  }

  /** Makes a name available again. */
  void release(String name) {
    taken.remove(name);
  }

  /** Whether anything is left of a name once it is {@link #sanitized}. */
  static boolean hasLetters(String name) {
    return StringUtils.stripAccents(name).matches("(?s).*[A-Za-z].*");
  }

  /**
   * Reduces a name to the characters that Pig allows, and a long one to its first words. The result
   * may still be a keyword.
   */
  static String sanitized(String name) {
    String plain = StringUtils.stripAccents(name).replaceAll("[^A-Za-z0-9_]+", "_");
    int cut = plain.lastIndexOf('_', MAX_LENGTH);
    if (plain.length() > MAX_LENGTH && cut > MAX_LENGTH / 2) {
      plain =
          plain.substring(0, cut).replaceFirst("(?i)(_(and|with|without|of|by|per|the|in))+$", "");
    }
    plain = StringUtils.strip(plain, "_");
    return plain.isEmpty() ? "unnamed" : Character.isLetter(plain.charAt(0)) ? plain : "n" + plain;
  }

  private String unique(String name) {
    String candidate = name;
    for (int number = 2; !taken.add(candidate); number++) {
      candidate = name + "_" + number;
    }
    return candidate;
  }
}
