package dev.duroc.algebra;

import java.io.Serializable;
import java.util.Set;

/**
 * Writes what a user must type to give one table an option, for messages.
 *
 * @param table the name that a session's settings know the table by
 * @param declaredOnly the keys for which the table ignores the session
 */
public record OptionSyntax(String table, Set<String> declaredOnly) implements Serializable {
  public static final OptionSyntax ALL_TABLES = new OptionSyntax("", Set.of());

  /** What the key of a session's setting starts with. A table's name and a point may follow. */
  public static final String PREFIX = "tables.";

  /** False for the tables that Duroc and Pig store, whose format is known. */
  public boolean takesOptions() {
    return !table.isEmpty();
  }

  /** The statement or the clause, in backquotes. */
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
