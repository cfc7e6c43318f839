package dev.duroc.sqllexer;

import com.google.common.base.Ascii;
import dev.duroc.dialect.Dialect;
import dev.duroc.dialect.Feature;
import java.util.Set;

/** Finds the end of a statement in a dialect that has other terminators than the semicolon. */
public final class StatementEnd {
  private static final Set<String> FIRST_WORDS =
      Set.of(
          "SELECT",
          "INSERT",
          "UPDATE",
          "DELETE",
          "CREATE",
          "ALTER",
          "DROP",
          "TRUNCATE",
          "USE",
          "SET",
          "DECLARE",
          "EXEC",
          "EXECUTE",
          "PRINT",
          "BEGIN",
          "COMMIT",
          "ROLLBACK",
          "IF",
          "WHILE",
          "MERGE");

  /** The words after which a statement cannot end. */
  private static final Set<String> LINKS =
      Set.of(
          "UNION",
          "ALL",
          "EXCEPT",
          "INTERSECT",
          "AS",
          "ON",
          "OR",
          "THEN",
          "TABLE",
          "VIEW",
          "INDEX",
          "DATABASE",
          "SCHEMA",
          "SHOW",
          "EXPLAIN",
          "ANALYZE",
          "DESCRIBE",
          "TRANSLATE",
          "ILLUSTRATE",
          "=",
          ".",
          ",");

  private final String text;
  private final Dialect dialect;

  /** The first words that may still occur inside this statement, as SELECT may in an INSERT. */
  private Set<String> awaited = Set.of();

  private String previous = "";
  private int depth;

  public StatementEnd(String text, Dialect dialect) {
    this.text = text;
    this.dialect = dialect;
  }

  /**
   * Whether the statement has ended before a token. It must be given each but the comments, in
   * order.
   */
  public boolean precedes(int start, int end) {
    if (text.charAt(start) == ';') {
      return true;
    } else if (dialect.isDefault()) {
      return false;
    }
    boolean terminator =
        SqlLexer.startsLine(text, start)
            && dialect.terminator().matcher(text).region(start, text.length()).lookingAt();
    return terminator
        || (dialect.has(Feature.OPTIONAL_SEMICOLONS)
            && startsAnother(Ascii.toUpperCase(text.substring(start, end))));
  }

  private boolean startsAnother(String token) {
    String before = previous;
    previous = token;
    depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
    if (depth > 0) {
      return false;
    }
    boolean continues = before.isEmpty() || awaited.contains(token);
    if (continues || token.equals("VALUES")) {
      awaited =
          switch (token) {
            case "WITH" -> Set.of("SELECT", "INSERT", "UPDATE", "DELETE", "MERGE");
            case "INSERT" -> Set.of("SELECT");
            case "UPDATE" -> Set.of("SET");
            case "IF" -> Set.of("DROP");
            case "ALTER" -> before.isEmpty() ? Set.of("ALTER", "DROP", "SET") : Set.of();
            default -> Set.of();
          };
    } else if (token.equals("ADD")) {
      awaited = Set.of();
    } else if (token.equals("WITH") && before.equals("AS")) {
      awaited = Set.of("SELECT");
    }
    boolean action = token.equals("SET") && (before.equals("DELETE") || before.equals("UPDATE"));
    return FIRST_WORDS.contains(token) && !continues && !action && !LINKS.contains(before);
  }
}
