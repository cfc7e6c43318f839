package dev.duroc.sqllexer;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.SpellingSuggester;
import dev.duroc.dialect.Dialect;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/**
 * {@code SET dialect 'name'}. It decides how the rest of a text is divided into statements, so it
 * is recognised before that.
 */
public final class DialectSetting {
  /** Its first group is the dialect's name. */
  public static final Pattern PATTERN =
      Pattern.compile("(?i)SET\\s+dialect\\b\\s*(?:=|TO\\b)?\\s*['\"]?(\\w+)['\"]?");

  private DialectSetting() {}

  public static String statement(Dialect dialect) {
    return "SET dialect '" + dialect.flag() + "';";
  }

  /** Finds a dialect by its name, or fails with the choices. */
  public static Dialect named(String name) {
    List<String> names = Arrays.stream(Dialect.values()).map(Dialect::flag).toList();
    return Dialect.named(name)
        .orElseThrow(
            () ->
                Diagnostic.error(ErrorCode.BAD_VALUE, "Duroc reads no dialect named `" + name + "`")
                    .fix(
                        SpellingSuggester.suggest(
                            name, names, "use one of " + String.join(", ", names)))
                    .toException());
  }
}
