package dev.duroc.dialect;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Optional;

/** A way to compare text. Two strings compare as their {@linkplain #key keys} do by code point. */
public enum Collation {
  BINARY,
  /** SQLite's: the case of ASCII letters is disregarded. */
  NOCASE,
  /** SQL Server's default: case and trailing spaces are disregarded. */
  CI_AS,

  CI_AS_NOPAD,
  /** MariaDB's default: case, accents and trailing spaces are disregarded. */
  GENERAL_CI,
  GENERAL_CI_NOPAD;

  /** Finds a collation by one of the names that databases give it. */
  public static Optional<Collation> named(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return Optional.ofNullable(
        lower.matches("c|posix|ucs_basic|binary|\\w+_bin2?")
            ? BINARY
            : lower.equals("nocase")
                ? NOCASE
                : lower.matches("(sql_)?latin1_general_(\\w+_)?ci_as")
                    ? CI_AS
                    : lower.matches("utf8(mb[34])?_general_ci") ? GENERAL_CI : null);
  }

  /**
   * Finds the collation that a column or a table declares. Each release of MySQL and SQL Server has
   * its own default that disregards case, and all of those stand for the one that Duroc has.
   */
  public static Optional<Collation> ofColumn(String name, Dialect dialect) {
    if (name.matches("(?i)(database_)?default")) {
      return Optional.of(dialect.collation());
    }
    return named(name)
        .or(
            () ->
                Optional.ofNullable(
                    name.matches("(?i)\\w+_(as_ci|ci_as(_\\w+)?)")
                        ? CI_AS
                        : name.matches("(?i)\\w+_ci(_\\w+)?") ? GENERAL_CI : null));
  }

  public boolean ignoresTrailingSpaces() {
    return this == CI_AS || this == GENERAL_CI;
  }

  /** The variant for a search, in which trailing spaces count. */
  public Collation inSearch() {
    return this == CI_AS ? CI_AS_NOPAD : this == GENERAL_CI ? GENERAL_CI_NOPAD : this;
  }

  public boolean ignoresAccents() {
    return this == GENERAL_CI || this == GENERAL_CI_NOPAD;
  }

  /** Returns a string's key, which has one character for each that counts. */
  public String key(String text) {
    if (this == BINARY || this == NOCASE) {
      return this == BINARY ? text : Ascii.toLowerCase(text);
    }
    String kept = ignoresTrailingSpaces() ? CharMatcher.is(' ').trimTrailingFrom(text) : text;
    if (CharMatcher.ascii().matchesAllOf(kept)) {
      return ignoresAccents() ? Ascii.toUpperCase(kept) : Ascii.toLowerCase(kept);
    }
    int[] letters =
        kept.codePoints()
            .map(ignoresAccents() ? Collation::baseLetter : Character::toLowerCase)
            .toArray();
    return new String(letters, 0, letters.length);
  }

  private static int baseLetter(int character) {
    String parts = Normalizer.normalize(Character.toString(character), Normalizer.Form.NFD);
    boolean accented = parts.matches("[\\p{IsLatin}\\p{IsGreek}]\\p{M}+");
    return character == 'ß' ? 'S' : Character.toUpperCase(accented ? parts.charAt(0) : character);
  }
}
