package dev.duroc.latin.parse;

import dev.duroc.latin.preprocess.Parameters;
import dev.duroc.latin.syntax.Lexicon;
import dev.duroc.sqltext.CopyData;
import dev.duroc.sqltext.MySqlDumps;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds where each statement of a text ends. A statement's first tokens decide its language, and
 * each language has its own quotes and its own way to end. It never fails: what is not closed runs
 * to the end of the text, for a parser to explain.
 */
final class Cutter {
  enum Language {
    PIG,
    /** A macro's definition, whose parameters are not the script's. */
    MACRO,
    /** {@code alias = SELECT ...} */
    PIG_OVER_SQL,
    SQL,
    COMMAND,
    /** {@code %declare} or {@code %default}. Only its start is known. */
    DIRECTIVE
  }

  /**
   * A statement without its closing semicolon.
   *
   * @param body where the query of {@link Language#PIG_OVER_SQL} starts
   * @param closed whether it ended as its language asks, and not just because the text did
   */
  record Piece(Language language, int start, int body, int end, boolean closed) {
    Piece asClosed() {
      return new Piece(language, start, body, end, true);
    }
  }

  /** Where a word of a command stands, with any quotes. */
  record Word(int start, int end) {}

  private static final Set<String> QUERY_WORDS = Set.of("SELECT", "WITH", "VALUES");
  private static final Set<String> SQL_WORDS =
      Set.of(
          "SELECT",
          "WITH",
          "VALUES",
          "TABLE",
          "CREATE",
          "DROP",
          "ALTER",
          "INSERT",
          "UPDATE",
          "DELETE",
          "MERGE",
          "TRUNCATE",
          "SHOW",
          "USE",
          "TRANSLATE",
          "BEGIN",
          "COMMIT",
          "ROLLBACK");
  private static final Set<String> EXPLAINED_SQL =
      Set.of("PLAN", "TABLE", "INSERT", "CREATE", "FORMATTED", "EXTENDED");

  /** The options of EXPLAIN that may stand before a query. */
  private static final Pattern EXPLAIN_OPTIONS =
      Pattern.compile(
          "((-?ANALYZE|VERBOSE|-dot|-json)\\s+|\\(\\s*(ANALYZE|VERBOSE|FORMAT)\\b[^)]*\\)\\s*){0,4}",
          Pattern.CASE_INSENSITIVE);

  /** The rarer starts of SQL, whose first words could also start Pig Latin or Grunt's SET. */
  private static final Pattern OTHER_SQL =
      Pattern.compile(
          """
          LOAD\\s+DATA\\b | START\\s+TRANSACTION\\b | (UN)?LOCK\\s+TABLES?\\b | COMMENT\\s+ON\\b
          | (DESC|PRAGMA|ANALYZE|GRANT|REVOKE|COPY|SAVEPOINT)\\s+[\\w"`] | (END|VACUUM)\\s*;
          | SET\\s+(@ | (hive|mapred|mapreduce|tez)\\.[\\w.]+= | (NAMES|SESSION|CHARACTER
            |FOREIGN_KEY_CHECKS|UNIQUE_CHECKS|SQL_\\w+|AUTOCOMMIT|TIME_ZONE|SEARCH_PATH|CLIENT_\\w+
            |[A-Z_]+_TIMEOUT|STANDARD_CONFORMING_STRINGS|CHECK_FUNCTION_BODIES|XMLOPTION|ROW_SECURITY
            |DEFAULT_(TABLE|WITH|STORAGE)\\w+)[\\s=])
          """,
          Pattern.CASE_INSENSITIVE | Pattern.COMMENTS);

  /** The lines that are meant for a shell, or for the psql that reads a dump. */
  private static final Pattern IDLE_LINE =
      Pattern.compile("#!|\\\\(restrict|unrestrict|connect|c) ");

  private final String text;
  private final boolean mySqlDump;
  private final BitSet comments = new BitSet();
  private final BitSet directives = new BitSet();
  private int at;
  private boolean commentOpen;
  private boolean afterSql;

  Cutter(String text) {
    this(text, MySqlDumps.isOne(text));
  }

  private Cutter(String text, boolean mySqlDump) {
    this.text = text;
    this.mySqlDump = mySqlDump;
  }

  /** A cutter for a text that has come out of this one's. */
  Cutter forPart(String part) {
    return new Cutter(part, mySqlDump);
  }

  /** The offsets that lie in the comments passed so far. */
  BitSet comments() {
    return comments;
  }

  /** Where a {@code %declare} or {@code %default} starts inside the statements passed so far. */
  BitSet directives() {
    return directives;
  }

  /** Whether the text ended inside a comment. */
  boolean commentOpen() {
    return commentOpen;
  }

  void resumeAt(int offset) {
    at = offset;
  }

  /** The next statement, or null if only blanks and comments are left. */
  @Nullable Piece next() {
    at = skipBlanks(at);
    while (charAt(at) == ';' || IDLE_LINE.matcher(text).region(at, text.length()).lookingAt()) {
      at = skipBlanks(charAt(at) == ';' ? at + 1 : lineEnd(at));
    }
    int past = pastHashComments(at);
    if (past > at && (afterSql || startsSql(past))) {
      at = past;
    }
    afterSql = false;
    if (at == text.length()) {
      return null;
    }
    String first = wordAt(at);
    int second = skipBlanks(at + first.length());
    if (charAt(at) == '%') {
      int start = at;
      at = lineEnd(at);
      return new Piece(Language.DIRECTIVE, start, start, at, true);
    } else if (!first.isEmpty() && charAt(second) == '=') {
      int body = skipBlanks(second + 1);
      return startsQuery(body) ? sql(Language.PIG_OVER_SQL, body) : pig(Language.PIG);
    } else if (startsSql(at)) {
      return sql(Language.SQL, at);
    } else if (charAt(at) == '\\' || (Lexicon.COMMANDS.contains(first) && charAt(second) != ',')) {
      return command();
    }
    boolean macro =
        first.equals("DEFINE") && charAt(skipBlanks(second + wordAt(second).length())) == '(';
    return pig(macro ? Language.MACRO : Language.PIG);
  }

  private boolean startsSql(int offset) {
    String first = wordAt(offset);
    return SQL_WORDS.contains(first)
        || startsQuery(offset)
        || isAboutSql(first, skipBlanks(offset + first.length()))
        || OTHER_SQL.matcher(text).region(offset, text.length()).lookingAt();
  }

  /** MySQL's comments, which Pig Latin does not have. */
  private int pastHashComments(int from) {
    int offset = from;
    while (charAt(offset) == '#' || charAt(offset) == ';') {
      offset = skipBlanks(charAt(offset) == ';' ? offset + 1 : lineEnd(offset));
    }
    return offset;
  }

  private boolean startsQuery(int offset) {
    int word = offset;
    while (charAt(word) == '(') {
      word = skipBlanks(word + 1);
    }
    return QUERY_WORDS.contains(wordAt(word)) && isFollowed(word);
  }

  /** EXPLAIN, DESCRIBE and ILLUSTRATE are Grunt's unless what follows can only be SQL. */
  private boolean isAboutSql(String first, int rest) {
    if (!Set.of("EXPLAIN", "DESCRIBE", "ILLUSTRATE").contains(first)) {
      return false;
    }
    Matcher options = EXPLAIN_OPTIONS.matcher(text).region(rest, text.length());
    int second = options.lookingAt() ? options.end() : rest;
    String word = wordAt(second);
    boolean lineGoesOn = !endsCommand(nextWord(second + word.length(), false));
    return word.equals("SELECT")
        || (lineGoesOn && (startsQuery(second) || EXPLAINED_SQL.contains(word)));
  }

  /** Whether more of the statement follows a word, which is thus not an alias on its own. */
  private boolean isFollowed(int word) {
    int next = skipBlanks(word + wordAt(word).length());
    return next < text.length() && charAt(next) != ';';
  }

  /** Pig Latin ends at a semicolon outside braces, or with the brace that closes a block. */
  private Piece pig(Language language) {
    int start = at;
    int end = at;
    int braces = 0;
    int parentheses = 0;
    boolean blockMayOpen = language == Language.MACRO;
    for (; at < text.length(); at = skipBlanks(at)) {
      char c = text.charAt(at);
      String word = wordAt(at);
      if (c == ';' && braces <= 0) {
        return new Piece(language, start, start, end, true);
      }
      int directiveEnd = c == '%' ? Parameters.directiveEnd(text, at) : at;
      if (directiveEnd > at) {
        directives.set(at);
        at = directiveEnd;
        end = at;
        continue;
      }
      at = c == '\'' || c == '`' ? quoteEnd(at, c == '\'') : at + Math.max(1, word.length());
      end = at;
      braces += c == '{' ? 1 : c == '}' ? -1 : 0;
      parentheses += c == '(' ? 1 : c == ')' ? -1 : 0;
      if (braces == 0 && parentheses == 0) {
        if (c == '}' && blockMayOpen && !wordAt(skipBlanks(at)).equals("PARALLEL")) {
          return new Piece(language, start, start, end, true);
        }
        blockMayOpen = word.equals("FOREACH") || (blockMayOpen && !word.equals("GENERATE"));
      }
    }
    return new Piece(language, start, start, end, false);
  }

  private Piece sql(Language language, int body) {
    int start = at;
    CopyData.Extent copy = CopyData.at(text, start).orElse(null);
    if (copy != null) {
      at = copy.end() < 0 ? text.length() : copy.end();
      return new Piece(language, start, body, at, copy.end() >= 0);
    }
    int end = at;
    for (; at < text.length() && charAt(at) != ';'; at = skipBlanks(at)) {
      char c = text.charAt(at);
      String word = wordAt(at);
      if (c == '#' && (lineEnd(end) < at || ",(".indexOf(charAt(end - 1)) >= 0)) {
        at = lineEnd(at);
        continue;
      } else if (word.equals("E") && charAt(at + 1) == '\'') {
        at = quoteEnd(at + 1, true);
      } else {
        at =
            c == '\'' || c == '"' || c == '`'
                ? quoteEnd(at, mySqlDump && c == '\'')
                : at + Math.max(1, word.length());
      }
      end = at;
    }
    afterSql = true;
    return new Piece(language, start, body, end, at < text.length());
  }

  /** A command ends at a semicolon or with its line. */
  private Piece command() {
    int start = at;
    List<Word> words = words(start);
    at = words.get(words.size() - 1).end();
    return new Piece(Language.COMMAND, start, start, at, true);
  }

  /** The words of the command that starts at {@code from}. */
  List<Word> words(int from) {
    boolean shell = wordAt(from).equals("SH");
    List<Word> words = new ArrayList<>();
    int start = from;
    while (!endsCommand(start)) {
      int end = wordEnd(start);
      words.add(new Word(start, end));
      start = nextWord(end, shell);
    }
    return words;
  }

  /** Where the next word of a command starts. Paths and flags may look much like comments. */
  private int nextWord(int from, boolean shell) {
    int offset = from;
    while (!endsCommand(offset)) {
      boolean flag =
          text.startsWith("--", offset) && Character.isLetter(charAt(offset + 2)) && shell;
      boolean glob =
          text.startsWith("/*", offset)
              && (charAt(offset + 2) == '/' || text.indexOf("*/", offset + 2) < 0);
      int next = isBlank(charAt(offset)) ? offset + 1 : flag || glob ? offset : commentEnd(offset);
      if (next == offset) {
        break;
      }
      offset = next;
    }
    return offset;
  }

  /** Where the word of a command that starts at {@code from} ends. */
  private int wordEnd(int from) {
    int offset = from;
    while (!endsCommand(offset) && !isBlank(charAt(offset))) {
      char c = charAt(offset);
      offset = c == '\'' || c == '"' ? quoteEnd(offset, true) : offset + 1;
    }
    return offset;
  }

  private boolean endsCommand(int offset) {
    return offset >= text.length() || ";\n\r".indexOf(text.charAt(offset)) >= 0;
  }

  private int skipBlanks(int from) {
    int offset = from;
    while (true) {
      int next = isBlank(charAt(offset)) ? offset + 1 : commentEnd(offset);
      if (next == offset) {
        return offset;
      }
      offset = next;
    }
  }

  /** The end of the comment that starts at {@code from}, or {@code from} if none does. */
  private int commentEnd(int from) {
    int end = from;
    if (text.startsWith("--", from)) {
      end = lineEnd(from);
    } else if (text.startsWith("/*", from) && !commentOpen) {
      int close = text.indexOf("*/", from + 2);
      commentOpen = close < 0;
      end = commentOpen ? from : close + 2;
    }
    comments.set(from, end);
    return end;
  }

  private int quoteEnd(int open, boolean backslashEscapes) {
    for (int i = open + 1; i < text.length(); i++) {
      if (text.charAt(i) == text.charAt(open)) {
        return i + 1;
      } else if (backslashEscapes && text.charAt(i) == '\\') {
        i++;
      }
    }
    return text.length();
  }

  private int lineEnd(int from) {
    int end = from;
    while (end < text.length() && text.charAt(end) != '\n' && text.charAt(end) != '\r') {
      end++;
    }
    return end;
  }

  /** The word at {@code from} in capitals, or the empty string. */
  private String wordAt(int from) {
    int end = from;
    while (charAt(end) == '_' || (charAt(end) < 128 && Character.isLetterOrDigit(charAt(end)))) {
      end++;
    }
    return text.substring(from, end).toUpperCase(Locale.ROOT);
  }

  private char charAt(int offset) {
    return offset < text.length() ? text.charAt(offset) : 0;
  }

  private static boolean isBlank(char c) {
    return Character.isWhitespace(c) || c == '\u00A0' || c == '\uFEFF';
  }
}
