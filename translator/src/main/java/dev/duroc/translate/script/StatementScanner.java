package dev.duroc.translate.script;

import com.google.common.base.CharMatcher;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.sqllexer.CopyData;
import dev.duroc.sqllexer.SqlLexer;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.StatementEnd;
import dev.duroc.sqlparser.SqlParser;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the end of one statement of a file, whether or not it has a semicolon. */
final class StatementScanner {
  private static final Pattern ROUTINE =
      Pattern.compile(
          "(?i)(?:CREATE|ALTER)\\s+(?:OR\\s+\\w+\\s+)?(?:DEFINER\\s*=\\s*\\S+\\s+)?"
              + "(?:PROC|PROCEDURE|FUNCTION|TRIGGER|PACKAGE|EVENT)\\b");

  private static final Pattern BLOCK =
      Pattern.compile(
          "(?i)DECLARE\\s++(?!@)|(?:IF|WHILE|DO)\\b"
              + "|BEGIN\\b(?!\\s*(?:;|$|TRAN|WORK\\b|DEFERRED|IMMEDIATE|EXCLUSIVE|ISOLATION))");

  /** What MySQL's client takes in place of a semicolon. */
  static final Pattern SEND = Pattern.compile("(?m)\\\\[Gg](?=[ \\t;]*$)");

  private static final Pattern GO = Pattern.compile("(?im)^[ \\t]*GO[ \\t;]*$");

  private final Source source;
  private final Prompts prompts;
  private final String delimiter;
  private final int start;
  private final SqlLexer lexer;
  private final Set<String> outerWords = new HashSet<>();
  private String first = "";
  private String previous = "";
  private int parentheses;
  private int end;

  /** {@code delimiter} is the one that MySQL's DELIMITER has set, or else the semicolon. */
  StatementScanner(Source source, Prompts prompts, String delimiter, int start) {
    this.source = source;
    this.prompts = prompts;
    this.delimiter = delimiter;
    this.start = start;
    this.end = start;
    this.lexer = new SqlLexer(source.text(), start, source.text().length(), source.dialect());
  }

  /** The text from an offset to the end of its line. */
  static String lineAt(Source source, int offset) {
    int end = CharMatcher.anyOf("\r\n").indexIn(source.text(), offset);
    return source.text().substring(offset, end < 0 ? source.text().length() : end);
  }

  boolean isBlock() {
    return startsWith(ROUTINE) || startsWith(BLOCK);
  }

  /** The end of the statement's last token. */
  int end() {
    Optional<CopyData.Extent> copy = CopyData.at(source.text(), start);
    if (copy.isPresent()) {
      return copy.get().end() < 0 ? source.text().length() : copy.get().end();
    }
    return isBlock() ? blockEnd() : statementEnd();
  }

  private int statementEnd() {
    StatementEnd ending = new StatementEnd(source.text(), source.dialect());
    while (advance() && !ending.precedes(lexer.start(), lexer.end())) {
      if (end > start
          && (isAt(SEND, lexer.start())
              || (startsLine() && startsSomethingElse(lineAt(source, lexer.start()))))) {
        break;
      }
      take();
    }
    return Math.max(end, start + 1);
  }

  private int blockEnd() {
    if (!delimiter.equals(";")) {
      int found = source.text().indexOf(delimiter, start + 1);
      return found < 0 ? source.text().length() : found;
    }
    boolean endsAtGo =
        startsWith(ROUTINE) && GO.matcher(source.text()).find(start) && !startsWith(BLOCK);
    int depth = 0;
    boolean complete = false;
    while (advance()) {
      String token = token();
      if (end > start && startsLine() && endsAnyStatement(lineAt(source, lexer.start()))) {
        break;
      } else if (previous.equals("END")) {
        // END IF and its like close what no BEGIN or CASE has opened.
        depth += token.matches("IF|LOOP|WHILE|REPEAT") ? 1 : 0;
      }
      if (depth == 0 && !endsAtGo && (complete || previous.equals(";")) && leavesBlock(complete)) {
        break;
      }
      boolean opens =
          (token.equals("CASE") && !previous.equals("END"))
              || (token.equals("BEGIN") && (end == start || isAt(BLOCK, lexer.start())));
      depth = Math.max(0, depth + (opens ? 1 : token.equals("END") ? -1 : 0));
      complete =
          depth == 0
              && !token.equals("ELSE")
              && (complete
                  || (token.equals("END") && outerWords.contains("BEGIN"))
                  || (first.matches("IF|WHILE")
                      && parentheses == 0
                      && token.matches("DROP|PRINT|EXEC|SET")));
      take();
    }
    return end;
  }

  /** Whether the current token, outside any BEGIN, is past the end of a block. */
  private boolean leavesBlock(boolean complete) {
    String line = lineAt(source, lexer.start());
    if (token().equals("ELSE") || line.matches("(?i)BEGIN\\s+CATCH.*")) {
      return false;
    }
    // Declarations, each with a semicolon, may come before the BEGIN.
    return previous.equals(";")
        ? complete || (LinePatterns.startsStatement(line) && !token().equals("BEGIN"))
        : startsLine();
  }

  private boolean startsSomethingElse(String line) {
    if (endsAnyStatement(line)) {
      return true;
    } else if (parentheses > 0 || previous.equals(",")) {
      return false;
    } else if (LinePatterns.isClientCommand(line)) {
      return !previous.equals("BY") && isComplete();
    } else if (LinePatterns.labelLength(line) > 0
        || LinePatterns.isOutput(line)
        || LinePatterns.isProse(line)
        || line.matches("(?i)(SHOW|USE|DESC|DESCRIBE)\\s+(?!LIMIT|NULLS|INDEX)\\S+\\s*;.*")) {
      return isComplete() || line.matches("\\d+[.)]\\s+\\p{L}.*");
    }
    return LinePatterns.startsStatement(line) && !expects(token());
  }

  private boolean endsAnyStatement(String line) {
    return prompts.isPrompted(lexer.start())
        || (LinePatterns.endsBatch(line) && (!line.startsWith("/") || isBlock() || isComplete()));
  }

  /** Whether the statement so far can go on with a word that could also start another. */
  private boolean expects(String word) {
    boolean hasBody = !Collections.disjoint(outerWords, List.of("SELECT", "VALUES", "SET"));
    if (previous.matches("UNION|ALL|DISTINCT|INTERSECT|EXCEPT|MINUS|AS|FOR|ON|KEY|DO|THEN|OR")) {
      return !previous.equals("ON") || !first.equals("SET");
    }
    return switch (first) {
      case "WITH", "EXPLAIN", "FROM" -> !hasBody;
      case "INSERT", "REPLACE" ->
          word.matches("SELECT|WITH")
              && (!hasBody || (outerWords.contains("ALL") && !outerWords.contains("UNION")));
      case "CREATE" -> word.equals("WITH") && !hasBody && !previous.equals(")");
      case "ALTER" ->
          !lineAt(source, lexer.start()).matches("(?is)(DROP|ALTER)\\s+(TABLE|VIEW|DATABASE)\\b.*")
              && word.matches("DROP|ALTER|RENAME");
      case "GRANT", "REVOKE" -> !outerWords.contains("ON");
      default -> word.equals("SET") && first.equals("UPDATE") && !hasBody;
    };
  }

  private boolean isComplete() {
    try {
      SqlParser.statement(source.span(start, end));
      return true;
    } catch (DurocException e) {
      return e.diagnostic().code() != ErrorCode.SYNTAX;
    }
  }

  /** Moves to the next token that is not a complete comment, and returns whether there is one. */
  private boolean advance() {
    SqlToken.Type type = lexer.next();
    while (type == SqlToken.Type.COMMENT && lexer.isClosed()) {
      type = lexer.next();
    }
    return type != SqlToken.Type.END
        && (end == start
            || delimiter.equals(";")
            || !source.text().startsWith(delimiter, lexer.start()));
  }

  private void take() {
    previous = token();
    first = end == start ? previous : first;
    parentheses += previous.equals("(") ? 1 : previous.equals(")") ? -1 : 0;
    // The query of an INSERT may be in parentheses.
    if (parentheses == 0
        || (first.equals("INSERT") && previous.equals("SELECT") && !outerWords.contains("WITH"))) {
      outerWords.add(previous);
    }
    end = lexer.end();
  }

  private String token() {
    return source.text().substring(lexer.start(), lexer.end()).toUpperCase(Locale.ROOT);
  }

  private boolean startsLine() {
    return source.text().substring(end, lexer.start()).contains("\n");
  }

  private boolean startsWith(Pattern pattern) {
    return isAt(pattern, start);
  }

  private boolean isAt(Pattern pattern, int offset) {
    return pattern.matcher(source.text()).region(offset, source.text().length()).lookingAt();
  }
}
