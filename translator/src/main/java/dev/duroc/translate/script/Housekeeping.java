package dev.duroc.translate.script;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The statements that ask for no rows of a table and change none, and why Pig has no use for each.
 */
final class Housekeeping {
  private static final ImmutableMap<String, String> REASONS =
      ImmutableMap.<String, String>builder()
          .put(
              "USE\\b|\\\\c|(CREATE|DROP|ALTER)\\s+(DATABASE|SCHEMA)\\b",
              "Pig has files, not databases")
          .put(
              "SHOW\\b|DESC|EXPLAIN|ILLUSTRATE|EXEC\\w*\\s+sp_(help|columns|tables)|PRAGMA\\s+(table|index|foreign_key)_",
              "it only describes")
          .put(
              "(CREATE|DROP|ALTER)\\s+(\\w+\\s+){0,2}INDEX\\b|ANALYZE|VACUUM",
              "Pig has no indexes or statistics")
          .put(
              "GRANT|REVOKE|FLUSH|(CREATE|DROP|ALTER)\\s+(USER|ROLE|LOGIN)\\b",
              "Pig has no users or privileges")
          .put(
              "DROP\\s+(PROC|FUNCTION|TRIGGER|PACKAGE|EVENT)",
              "Pig Latin has no procedures or triggers")
          .put("(CREATE|DROP|ALTER)\\s+SEQUENCE\\b", "Pig has no sequences")
          .put("COMMENT\\s+ON\\b|PRINT\\b|(UN)?LOCK\\b", "it changes no rows")
          .put("(SET|DECLARE)\\s+@|(UN)?DEFINE\\s|VAR(IABLE)?\\s", "Pig Latin has no variables")
          .buildOrThrow();

  private static final Pattern CATALOG =
      Pattern.compile(
          """
          (?ix)\\bFROM\\s+(?:(?:sys|information_schema|pg_catalog|mysql)\\.\\w+|tab\\s*$|cat\\s*$|sqlite_(?:master|schema)\\b
            |(?:user|all|dba)_(?:tables|views|constraints|cons_columns|tab_col\\w+|ind\\w+|objects|sequences|triggers|source)\\b)
          |^SELECT\\s+(?:DATABASE|VERSION|USER|DB_NAME)\\(\\)\\s*$|^SELECT\\s+@@\\w+\\s*$
          """);

  private Housekeeping() {}

  /** Why a statement is left out, if it is housekeeping. */
  static Optional<String> reason(
      CommentedStatement statement, List<CommentedStatement> file, FileTables tables) {
    Matcher catalog = CATALOG.matcher(statement.text().text());
    if (statement.kind() == SqlFileSplitter.Kind.FAILED) {
      return Optional.of("it was answered with an error");
    } else if (statement.kind() == SqlFileSplitter.Kind.ASSIGNMENT) {
      return Optional.of("the value is written where it is used");
    } else if (statement.startsWith("SELECT")
        && catalog.find()
        && !isTable(catalog.group().replaceFirst("\\w+", "").strip(), file, tables)) {
      return Optional.of("it reads the database's own catalog");
    }
    return REASONS.entrySet().stream()
        .filter(entry -> statement.startsWith(entry.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .or(
            () ->
                Optional.of("it is for the database's command line")
                    .filter(unused -> statement.kind() == SqlFileSplitter.Kind.CLIENT_COMMAND));
  }

  private static boolean isTable(String name, List<CommentedStatement> file, FileTables tables) {
    return tables.exists(name)
        || file.stream()
            .anyMatch(each -> each.startsWith("CREATE\\s+TABLE\\s+" + Pattern.quote(name) + "\\b"));
  }
}
