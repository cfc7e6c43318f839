package dev.duroc.algebra;

import java.io.Serializable;
import java.util.Set;

/**
 * Formats the statement or clause that sets an option on one table, for use in messages.
 *
 * @param table the table's name in the session's settings
 * @param declaredOnly the keys for which the table ignores the session's settings
 */
public record OptionSyntax(String table, Set<String> declaredOnly) implements Serializable {
  public static final OptionSyntax ALL_TABLES = new OptionSyntax("", Set.of());

  /** The prefix of a session setting's key. A table's name and a dot may follow. */
  public static final String PREFIX = "tables.";

  /**
   * Whether the table accepts options. Tables that Duroc or Pig stored do not, since their format
   * is known.
   */
  public boolean takesOptions() {
    return !table.isEmpty();
  }

  /** Returns the SET statement or the TBLPROPERTIES clause that sets an option, in backquotes. */
  public String set(String key, String value) {
    if (declaredOnly.contains(key)) {
      return "`TBLPROPERTIES ('" + key + "' = '" + escaped(value) + "')`";
    }
    String setting = PREFIX + (table.isEmpty() ? "" : table + ".") + key;
    boolean bare = setting.matches("\\w+(\\.[a-zA-Z]\\w*)+");
    return "`SET %s '%s';`"
        .formatted(bare ? setting : "'" + escaped(setting) + "'", escaped(value));
  }

  private static String escaped(String text) {
    return text.replace("\\", "\\\\").replace("'", "\\'");
  }
}
