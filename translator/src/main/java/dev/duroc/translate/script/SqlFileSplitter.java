package dev.duroc.translate.script;

import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Dialect;
import dev.duroc.sqllexer.DialectSetting;
import dev.duroc.sqllexer.SqlLexer;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.SqlParser;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Finds the statements in a file as students write and paste it. Prompts and results are dropped,
 * prose becomes comments, and a statement may lack its semicolon. The statements are spans of a
 * cleaned copy of the source, which has the same lines.
 */
final class SqlFileSplitter {
  /** What a piece of a file is. */
  enum Kind {
    SQL,
    /** A procedure, a trigger or a block of procedural code, with all the statements in it. */
    BLOCK,
    CLIENT_COMMAND,
    /** An assignment to variables whose values have been written where they are used. */
    ASSIGNMENT,
    /** A statement that the pasted session answers with an error. */
    FAILED
  }

  /** A statement without its semicolon. */
  record Piece(Kind kind, Span text) {}

  private record Range(Kind kind, int start, int end, Dialect dialect) {}

  private static final Pattern DELIMITER = Pattern.compile("(?i)DELIMITER\\s+(\\S+).*");

  /** SQL*Plus repeats the line that has an error, and puts a star under it. */
  private static final Pattern ECHO = Pattern.compile(".*\\R *\\* *\\R+ERROR at line");

  private static final Pattern HEADING_OF_RESULT =
      Pattern.compile(".*\\R[ \\t]*-+(?:[ \\t+]+-+)*[ \\t]*(?:\\R|$)");

  private Source source;
  private final Prompts prompts;
  private final StringBuilder cleaned = new StringBuilder();
  private final List<Range> ranges = new ArrayList<>();
  private String delimiter = ";";
  private int at;

  /** Whether the latest statement had a prompt, and only its output has followed it. */
  private boolean afterPrompt;

  private SqlFileSplitter(Source pasted) {
    prompts = new Prompts(pasted.text());
    source = withText(pasted, prompts.blanked());
  }

  static List<Piece> split(Source pasted) {
    SqlFileSplitter splitter = new SqlFileSplitter(pasted);
    while (splitter.skipComments()) {
      splitter.readNext();
    }
    Source cleaned = withText(pasted, splitter.cleaned.toString());
    return splitter.ranges.stream()
        .map(
            range ->
                new Piece(
                    range.kind(), cleaned.in(range.dialect()).span(range.start(), range.end())))
        .toList();
  }

  static Source withText(Source source, String text) {
    return new Source(source.name(), text, source.caller(), source.linesAbove(), source.dialect());
  }

  /** Copies whitespace, comments and semicolons, and returns whether anything follows them. */
  private boolean skipComments() {
    SqlLexer lexer = new SqlLexer(source.text(), at, source.text().length(), source.dialect());
    SqlToken.Type type = lexer.next();
    while ((type == SqlToken.Type.COMMENT && lexer.isClosed())
        || source.text().startsWith(";", lexer.start())) {
      type = lexer.next();
    }
    copyTo(lexer.start());
    return type != SqlToken.Type.END;
  }

  private void readNext() {
    String line = StatementScanner.lineAt(source, at);
    int label = LinePatterns.labelLength(line);
    if (!delimiter.equals(";") && line.startsWith(delimiter)) {
      at += delimiter.length();
    } else if (isAt(StatementScanner.SEND)) {
      cleaned.append("; ");
      at += 2;
    } else if (LinePatterns.endsBatch(line)) {
      at += line.length();
    } else if (LinePatterns.isClientCommand(line)
        || (source.dialect().clientCommand().matcher(line).matches()
            && !line.matches("(?i)REM.*"))) {
      Matcher command = DELIMITER.matcher(line);
      delimiter = command.matches() ? command.group(1) : delimiter;
      add(Kind.CLIENT_COMMAND, at + StringUtils.stripEnd(line, "; \t").length());
    } else if (!prompts.isPrompted(at) && (LinePatterns.isOutput(line) || isAt(ECHO))) {
      if (afterPrompt && LinePatterns.isError(line)) {
        Range failed = ranges.remove(ranges.size() - 1);
        ranges.add(new Range(Kind.FAILED, failed.start(), failed.end(), failed.dialect()));
      }
      at += line.length();
    } else if (label > 0 && LinePatterns.isSql(line.substring(label))) {
      cleaned.append("/* ").append(line.substring(0, label).strip()).append(" */ ");
      at += label;
    } else if (line.startsWith("/*") || prompts.isPrompted(at) || LinePatterns.isSql(line)) {
      StatementScanner scanner = new StatementScanner(source, prompts, delimiter, at);
      int end = scanner.end();
      if (isInstruction(line, end)) {
        addComment(line);
      } else {
        add(scanner.isBlock() ? Kind.BLOCK : Kind.SQL, end);
      }
    } else if (isAt(HEADING_OF_RESULT) && !LinePatterns.isProse(line) && label == 0) {
      skipResult();
    } else if (line.matches("\\*\\s*") || (afterPrompt && line.contains("|"))) {
      at += line.length();
    } else {
      addComment(line);
    }
  }

  /**
   * Whether a line that was to end a statement at {@code end} is an exercise's words, as "Select
   * all pigs born in May" is.
   */
  private boolean isInstruction(String line, int end) {
    if (prompts.isPrompted(at)
        || end > at + line.length()
        || !LinePatterns.mayBeInstruction(line)) {
      return false;
    }
    try {
      SqlParser.statement(source.span(at, end));
      return false;
    } catch (DurocException e) {
      return e.diagnostic().code() == ErrorCode.SYNTAX;
    }
  }

  private void addComment(String line) {
    cleaned.append("-- ").append(line.replaceFirst("(?i)^(//+|REM(ARK)?\\b)\\s*", ""));
    at += line.length();
    afterPrompt = false;
  }

  /** Skips the lines of a result without a box, up to a blank line or a statement. */
  private void skipResult() {
    String line = StatementScanner.lineAt(source, at);
    do {
      at += line.length();
      int lineBreak = source.text().indexOf('\n', at);
      copyTo(lineBreak < 0 ? source.text().length() : lineBreak + 1);
      line = StatementScanner.lineAt(source, at);
    } while (!line.isBlank()
        && !prompts.isPrompted(at)
        && !LinePatterns.startsStatement(line.strip()));
  }

  private boolean isAt(Pattern pattern) {
    return pattern.matcher(source.text()).region(at, source.text().length()).lookingAt();
  }

  private void add(Kind kind, int end) {
    afterPrompt = prompts.isPrompted(at);
    ranges.add(new Range(kind, cleaned.length(), cleaned.length() + end - at, source.dialect()));
    Matcher setting = DialectSetting.PATTERN.matcher(source.text()).region(at, end);
    if (setting.lookingAt()) {
      source = source.in(DialectSetting.named(setting.group(1)));
    }
    copyTo(end);
  }

  private void copyTo(int end) {
    cleaned.append(source.text(), at, end);
    at = end;
  }
}
