package dev.duroc.translate.script;

import dev.duroc.diagnostic.SpellingSuggester;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells what a line of a student's file is, from its text without the indentation. */
final class LinePatterns {
  private static final Pattern STATEMENT =
      pattern(
          """
          (?:SELECT|INSERT|UPDATE|DELETE|CREATE|ALTER|DROP|TRUNCATE|GRANT|REVOKE|COMMIT|ROLLBACK|SAVEPOINT
            |EXPLAIN|ILLUSTRATE|DECLARE|BEGIN|CALL|EXEC|EXECUTE|PRAGMA|VACUUM|PREPARE|DEALLOCATE|PRINT)\\b
          |WITH(?:\\s*$|\\s+(?:RECURSIVE\\s+)?(?!ROLLUP|CUBE|TIES|CHECK|ORDINALITY)\\S+?\\s*(?:$|\\(|\\sAS\\b))
          |(?:MERGE|REPLACE)\\s+(?:INTO\\b|\\S+\\s+(?:AS|USING|VALUES)\\b)|RENAME\\s+(?:TABLE\\b|\\S+\\s+TO\\b)
          |(?:START|SAVE)\\s+TRAN|RELEASE\\s+SAVEPOINT|LOAD\\s+DATA|BULK\\s+INSERT|COMMENT\\s+ON|(?:UN)?LOCK\\s+TABLE
          |SET\\s+(?:@|\\w+(?:\\s+\\S+)?\\s+(?:ON|OFF)\\s*;?\\s*$)|(?:IF|WHILE)\\s+(?:NOT\\s+)?(?:EXISTS\\s*\\(|OBJECT_ID|DB_ID|@)
          """);

  /** The first words of statements, which can also start a later line of another statement. */
  private static final Pattern AMBIGUOUS_STATEMENT =
      pattern(
          """
          \\(+\\s*(?:$|SELECT\\b|WITH\\b)|VALUES\\s*\\(|TABLE\\s+\\S+\\s*;|(?:SET|RESET|COPY|ANALYZE|SHOW|USE|TRANSLATE)\\s
          |DO\\s+\\$|END\\s*;|DESC(?:RIBE)?\\s|(?:IF|WHILE)\\s*\\(|(?:FROM|WHERE|(?:GROUP|ORDER)\\s+BY|HAVING|UNION)\\b
          """);

  /** What a database's command line reads for itself, up to the end of the line. */
  private static final Pattern CLIENT_COMMAND =
      pattern(
          """
          (?:\\\\[a-z]|\\.[a-z]{3,}\\b|@{1,2}[\\w./\\\\:"]+\\.sql|(?:SPOOL|PROMPT|CONN|CONNECT|DELIMITER|TEE)\\s+(?!BY\\b)|SOURCE\\s+\\S+\\.sql
            |COL(?:UMN)?\\s+\\S+\\s+FOR|SET\\s+(?:LINES|PAGES|SERVEROUT|ECHO|VERIFY|FEEDBACK|WRAP)\\w*\\s+\\w)[^;]*(?:;\\s*)?
          |(?:EXIT|QUIT|CL(?:EAR)?\\s+SCR\\w*|(?:DESC|DESCRIBE|USE)\\s+(?!LIMIT\\b|NULLS\\b)(?:[\\w.`"\\#$]+|\\[.*])|SHOW\\s+(?:TABLES|DATABASES|USER|ERRORS))\\s*
          """);

  private static final Pattern BATCH_END = pattern("(?:GO(?:\\s+\\d+)?;?|/)\\s*(?:--.*)?");

  private static final Pattern LABEL =
      pattern(
          """
          (?:(?:Q|QUES|QUESTION|QUERY|ANS|ANSWER|SOL|SOLUTION|EXERCISE|TASK|PROBLEM)
              (?:[\\s.\\#-]*\\d+(?:\\.\\d+)*[a-z]?(?:\\s*[-.:)]+|(?=\\s*$))|\\s*:-?)
            |\\(?(?:\\d+(?:\\.\\d+)*|[a-z]|[ivx]+)\\.?\\)\\.?|\\d+(?:\\.\\d+)*[.:])(?:\\s+|$|(?=[a-z]{4}))
          """);

  private static final Pattern ENGLISH =
      pattern(
          """
          (?<![\\w.@])(?:the|whose|who|which|that|those|these|their|its|following|named|than|whether|each|an?\\s+(?:new|table|view|query|column|list))
          \\s+(?!(?:FROM|AS|ROW|ON|WHERE|AND|OR|IN|IS)\\b)[a-z]
          """);

  private static final Pattern QUOTES_AND_COMMENTS =
      Pattern.compile("(?<!\\w)'[^']*(?:'|$)|\"[^\"]*\"|`[^`]*`|\\[[^]]*]|(?:--|#|/\\*).*");

  private static final Pattern INSTRUCTION =
      Pattern.compile(
          "(?:Select|Insert|Update|Delete|Create|Drop|Alter) (?=.*\\b(?:all|of|with|and|in|for|to|by|only|every|top) [\\w'])[\\w ,'.%$-]+");

  private static final Pattern RULE = Pattern.compile("[-+=|\\s]*[-=]{3}[-+=|\\s]*");

  private static final Pattern STATUS =
      pattern(
          """
          \\+-{2}|\\|\\s.*\\|\\s*$|\\(?\\d+\\ rows?(?:\\(s\\))?(?:\\)|\\ (?:in\\ set|selected|created|inserted|updated|deleted|affected|returned))
          |Query\\ OK|Empty\\ set|no\\ rows\\ selected|Database\\ changed|Records:|Rows\\ matched:|Time\\ taken:|OK\\s*$
          |(?:Table|View|Index|Sequence|Trigger|Procedure|Function|Savepoint)\\ (?:\\S+\\ )?(?:created|altered|dropped|truncated|renamed)\\.
          |(?:Commit|Rollback)\\ complete|(?:INSERT\\ 0|UPDATE|DELETE)\\ \\d+\\s*$
          """);

  private static final Pattern ERROR =
      Pattern.compile(
          "ERROR(?: \\d| at line|:)|(?:ORA|SP2)-\\d|(?:Parse e|Runtime e|E)rror: |Msg \\d+, Level|FAILED: ");

  private LinePatterns() {}

  /** Whether a line starts a statement even if the one above it has no semicolon. */
  static boolean startsStatement(String line) {
    return STATEMENT.matcher(line).lookingAt();
  }

  /** Whether a line between statements is SQL, or was meant to be. */
  static boolean isSql(String line) {
    String code = withoutQuotes(line).strip();
    String first = code.split("\\W", 2)[0].toUpperCase(Locale.ROOT);
    if (startsStatement(line) || AMBIGUOUS_STATEMENT.matcher(line).lookingAt()) {
      return code.endsWith(";") || !isProse(line);
    }
    return !isProse(line)
        && (code.endsWith(";") || SpellingSuggester.closest(first, List.of("SELECT")).isPresent());
  }

  /** Whether a line has words, or an ending, that only a sentence or a heading would have. */
  static boolean isProse(String line) {
    String code = withoutQuotes(line).strip();
    return ENGLISH.matcher(code).find() || code.matches("\\p{L}[^;=]*[\\p{L}\\d) ](?::-?|\\.)");
  }

  /**
   * Whether a line is capitalised as a sentence, and has plain words side by side where SQL would
   * have commas or operators.
   */
  static boolean mayBeInstruction(String line) {
    return INSTRUCTION.matcher(withoutQuotes(line).strip()).matches();
  }

  static boolean isClientCommand(String line) {
    return CLIENT_COMMAND.matcher(line).matches();
  }

  /** Whether a line is SQL Server's {@code GO} or Oracle's slash. */
  static boolean endsBatch(String line) {
    return BATCH_END.matcher(line).matches();
  }

  /** The length of a label at the start of a line, such as {@code 3.} or {@code Q2:}, or 0. */
  static int labelLength(String line) {
    Matcher label = LABEL.matcher(line);
    return label.lookingAt() ? label.end() : 0;
  }

  /** Whether a line could be the one under the heading of a result. */
  static boolean isRule(String line) {
    return RULE.matcher(line).matches();
  }

  /** Whether a line is part of a result in a box, or a report on a statement. */
  static boolean isOutput(String line) {
    return STATUS.matcher(line).lookingAt() || isError(line);
  }

  static boolean isError(String line) {
    return ERROR.matcher(line).lookingAt();
  }

  private static String withoutQuotes(String line) {
    return QUOTES_AND_COMMENTS.matcher(line).replaceAll("''");
  }

  private static Pattern pattern(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.COMMENTS);
  }
}
