package dev.duroc.latin.parse;

import dev.duroc.dialect.Dialect;
import dev.duroc.dialect.Feature;
import dev.duroc.latin.preprocess.ScriptParameters;
import dev.duroc.latin.syntax.PigKeywords;
import dev.duroc.sqllexer.BlockComments;
import dev.duroc.sqllexer.CopyData;
import dev.duroc.sqllexer.DialectSetting;
import dev.duroc.sqllexer.SqlLexer;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.StatementEnd;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Splits a script into statements. A statement's first tokens determine its language, and each
 * language has its own quoting and terminators. Splitting never fails: an unterminated construct
 * runs to the end of the text, and the parser reports it.
 *
 * <p>Comments nest in SQL, but not in Pig Latin. Comments between statements nest if the text
 * contains any SQL, so that no part of a commented-out block runs.
 */
final class StatementSplitter {
  enum Language {
    PIG,
    /** A macro definition, whose parameters are separate from the script's. */
    MACRO,
    /** {@code alias = SELECT ...} */
    PIG_OVER_SQL,
    SQL,
    COMMAND,
    /** {@code %declare} or {@code %default}. Only its start is known. */
    DIRECTIVE,
    /** The rest of the text after the start of an unterminated nested comment. */
    OPEN_COMMENT
  }

  /**
   * A statement without its closing semicolon.
   *
   * @param body the offset of the query of {@link Language#PIG_OVER_SQL}, or of the unterminated
   *     comment
   * @param closed whether it ended with its language's terminator, rather than at the end of the
   *     text
   */
  record Piece(Language language, int start, int body, int end, boolean closed) {
    Piece relativeToStart() {
      return new Piece(language, 0, body - start, end - start, closed);
    }

    Piece asClosed() {
      return new Piece(language, start, body, end, true);
    }
  }

  /** The offsets of a word in a command, including any quotes. */
  record Word(int start, int end) {}

  /** Lines to skip, which are meant for a shell or for psql when it reads a dump. */
  private static final Pattern IGNORED_LINE = Pattern.compile("#!|\\\\(restrict|unrestrict) ");

  /** The psql command that selects a database. It ends at the end of the line. */
  private static final Pattern CONNECT = Pattern.compile("\\\\(connect|c) [^;\\r\\n]*");

  /** The comments in which MySQL's dumps switch foreign keys off and on, and which MySQL runs. */
  private static final Pattern FOREIGN_KEY_SWITCH =
      Pattern.compile("(?m)^/\\*!\\d+ (SET [@\\w=, ]{0,80}FOREIGN_KEY_CHECKS=@?\\w+) \\*/;");

  private final String text;
  private final CharacterScanner chars;
  private final SqlStatementDetector sqlDetector;
  private Dialect dialect;

  /** Whether the comments between statements nest. */
  private boolean nests;

  private final BitSet directives = new BitSet();
  private final IdentityHashMap<Pattern, Matcher> matchers = new IdentityHashMap<>();
  private int at;
  private boolean afterSql;

  /** The offset at which the latest search for a statement began. */
  private int searchStart;

  StatementSplitter(String text) {
    this(text, Dialect.POSTGRESQL);
  }

  StatementSplitter(String text, Dialect dialect) {
    this(
        text,
        dialect,
        !dialect.has(Feature.FLAT_COMMENTS) && hasNestedComment(text) && hasSql(text));
  }

  private StatementSplitter(String text, Dialect dialect, boolean nests) {
    this.text = text;
    this.chars = new CharacterScanner(text);
    this.sqlDetector = new SqlStatementDetector(text, chars);
    this.dialect = dialect;
    this.nests = nests;
  }

  /**
   * Whether a comment may open inside another. If not, nested and flat comment rules give the same
   * result.
   */
  private static boolean hasNestedComment(String text) {
    for (int open = text.indexOf("/*"); open >= 0; ) {
      int next = text.indexOf("/*", open + 2);
      if (next >= 0 && next < BlockComments.flatEnd(text, open)) {
        return true;
      }
      open = text.indexOf("*/", open + 2) < 0 ? -1 : next;
    }
    return false;
  }

  /** Whether the text contains a SQL statement, under either nested or flat comment rules. */
  private static boolean hasSql(String text) {
    return Stream.of(false, true)
        .map(nests -> new StatementSplitter(text, Dialect.POSTGRESQL, nests))
        .flatMap(splitter -> Stream.generate(splitter::next).takeWhile(Objects::nonNull))
        .anyMatch(
            piece -> piece.language() == Language.SQL || piece.language() == Language.PIG_OVER_SQL);
  }

  /**
   * The offsets at which a {@code %declare} or {@code %default} starts inside the statements
   * scanned so far.
   */
  BitSet directives() {
    return directives;
  }

  /** The offsets inside the comments scanned so far. */
  BitSet comments() {
    return chars.comments();
  }

  /** Whether the text ended inside a comment, or would if the next statement were SQL. */
  boolean commentOpen() {
    CharacterScanner nested = new CharacterScanner(text);
    nested.skipWhitespace(searchStart, !dialect.has(Feature.FLAT_COMMENTS));
    return chars.commentOpen() || nested.commentOpen();
  }

  /** The dialect of the next statement. */
  Dialect dialect() {
    return dialect;
  }

  void resumeAt(int offset) {
    at = offset;
  }

  /** The next statement, or null if only whitespace and comments remain. */
  @Nullable Piece next() {
    int from = at;
    searchStart = at;
    at = chars.skipWhitespace(at, nests);
    while (chars.charAt(at) == ';'
        || isAt(IGNORED_LINE)
        || isAt(dialect.clientCommand())
        || (chars.charAt(at) == '#' && dialect.has(Feature.HASH_COMMENTS))) {
      searchStart = chars.charAt(at) == ';' ? at + 1 : chars.lineEnd(at);
      at = chars.skipWhitespace(searchStart, nests);
    }
    Matcher keys = matcherOf(FOREIGN_KEY_SWITCH).region(from, at);
    if (keys.find()) {
      at = keys.end();
      afterSql = true;
      return new Piece(Language.SQL, keys.start(1), keys.start(1), keys.end(1), true);
    }
    int past = skipHashComments(at);
    if (past > at && (afterSql || sqlDetector.startsSql(past))) {
      at = past;
    }
    afterSql = false;
    if (at == text.length()) {
      return null;
    } else if (nests && text.startsWith("/*", at)) {
      return openComment(at);
    }
    Matcher connect = matcherOf(CONNECT).region(at, text.length());
    if (connect.lookingAt()) {
      at = connect.end();
      return new Piece(Language.SQL, connect.start(), connect.start(), at, true);
    }
    String first = chars.wordAt(at);
    int second = chars.skipWhitespace(at + first.length());
    Matcher setting = matcherOf(DialectSetting.PATTERN).region(at, text.length());
    if (setting.lookingAt()) {
      Piece piece = sql(Language.SQL, at);
      dialect = Dialect.named(setting.group(1)).orElse(dialect);
      nests = !dialect.has(Feature.FLAT_COMMENTS);
      return piece;
    } else if (chars.charAt(at) == '%') {
      int start = at;
      at = chars.lineEnd(at);
      return new Piece(Language.DIRECTIVE, start, start, at, true);
    } else if (!first.isEmpty() && chars.charAt(second) == '=') {
      int body = chars.skipWhitespace(second + 1);
      return sqlDetector.startsQuery(body) ? sql(Language.PIG_OVER_SQL, body) : pig(Language.PIG);
    } else if (first.equals("SQL") && sqlDetector.startsSql(second)) {
      // This is how Grunt takes a statement for HCatalog.
      at = second;
      return sql(Language.SQL, at);
    } else if (sqlDetector.startsSql(at) || isAt(dialect.refusedStatement())) {
      return sql(Language.SQL, at);
    } else if (chars.charAt(at) == '\\'
        || (PigKeywords.COMMANDS.contains(first) && chars.charAt(second) != ',')) {
      return command();
    }
    boolean macro =
        first.equals("DEFINE")
            && chars.charAt(chars.skipWhitespace(second + chars.wordAt(second).length())) == '(';
    return pig(macro ? Language.MACRO : Language.PIG);
  }

  private boolean isAt(Pattern pattern) {
    return matcherOf(pattern).region(at, text.length()).lookingAt();
  }

  private Matcher matcherOf(Pattern pattern) {
    return matchers.computeIfAbsent(pattern, each -> each.matcher(text));
  }

  /** Skips MySQL's {@code #} comments, which Pig Latin does not have. */
  private int skipHashComments(int from) {
    int offset = from;
    while (chars.charAt(offset) == '#' || chars.charAt(offset) == ';') {
      offset =
          chars.skipWhitespace(
              chars.charAt(offset) == ';' ? offset + 1 : chars.lineEnd(offset), nests);
    }
    return offset;
  }

  /**
   * A Pig Latin statement ends at a semicolon outside braces, or with the brace that closes a
   * block.
   */
  private Piece pig(Language language) {
    int start = at;
    int end = at;
    int braces = 0;
    int parentheses = 0;
    boolean blockMayOpen = language == Language.MACRO;
    for (; at < text.length(); at = chars.skipWhitespace(at)) {
      char c = text.charAt(at);
      String word = chars.wordAt(at);
      if (c == ';' && braces <= 0) {
        return new Piece(language, start, start, end, true);
      }
      int directiveEnd = c == '%' ? ScriptParameters.directiveEnd(text, at) : at;
      if (directiveEnd > at) {
        directives.set(at);
        at = directiveEnd;
        end = at;
        continue;
      }
      at = c == '\'' || c == '`' ? chars.quoteEnd(at, c == '\'') : at + Math.max(1, word.length());
      end = at;
      braces += c == '{' ? 1 : c == '}' ? -1 : 0;
      parentheses += c == '(' ? 1 : c == ')' ? -1 : 0;
      if (braces == 0 && parentheses == 0) {
        if (c == '}'
            && blockMayOpen
            && !chars.wordAt(chars.skipWhitespace(at)).equals("PARALLEL")) {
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
    SqlLexer lexer = new SqlLexer(text, start, text.length(), dialect);
    int end = at;
    StatementEnd ending = new StatementEnd(text, dialect);
    for (SqlToken.Type type; (type = lexer.next()) != SqlToken.Type.END; ) {
      if (type != SqlToken.Type.COMMENT) {
        if (ending.precedes(lexer.start(), lexer.end())) {
          break;
        }
        end = lexer.end();
      } else if (lexer.isClosed()) {
        chars.comments().set(lexer.start(), lexer.end());
      } else {
        at = chars.skipWhitespace(lexer.start(), !dialect.has(Feature.FLAT_COMMENTS));
        return openComment(start);
      }
    }
    at = lexer.start();
    afterSql = true;
    return new Piece(language, start, body, end, at < text.length());
  }

  /**
   * Returns the rest of the text from {@code start} as one piece, because the next comment is
   * unterminated.
   */
  private Piece openComment(int start) {
    int comment = at;
    at = text.length();
    return new Piece(Language.OPEN_COMMENT, start, comment, at, false);
  }

  /** A command ends at a semicolon or at the end of the line. */
  private Piece command() {
    int start = at;
    List<Word> words = words(start);
    at = words.get(words.size() - 1).end();
    return new Piece(Language.COMMAND, start, start, at, true);
  }

  /** The words of the command that starts at {@code from}. */
  List<Word> words(int from) {
    boolean shell = chars.wordAt(from).equals("SH");
    List<Word> words = new ArrayList<>();
    int start = from;
    while (!chars.endsCommand(start)) {
      int end = chars.wordEnd(start);
      words.add(new Word(start, end));
      start = chars.nextWord(end, shell);
    }
    return words;
  }
}
