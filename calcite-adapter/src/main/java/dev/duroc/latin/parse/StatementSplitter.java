package dev.duroc.latin.parse;

import dev.duroc.latin.preprocess.ScriptParameters;
import dev.duroc.latin.syntax.PigKeywords;
import dev.duroc.sqllexer.BlockComments;
import dev.duroc.sqllexer.CopyData;
import dev.duroc.sqllexer.MySqlDumps;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds where each statement of a text ends. A statement's first tokens decide its language, and
 * each language has its own quotes and its own way to end. It never fails: what is not closed runs
 * to the end of the text, for a parser to explain.
 *
 * <p>Comments nest in SQL, and not in Pig Latin. Those between statements nest if the text has any
 * SQL, so that no part of a block that is commented out runs.
 */
final class StatementSplitter {
  enum Language {
    PIG,
    /** A macro's definition, whose parameters are not the script's. */
    MACRO,
    /** {@code alias = SELECT ...} */
    PIG_OVER_SQL,
    SQL,
    COMMAND,
    /** {@code %declare} or {@code %default}. Only its start is known. */
    DIRECTIVE,
    /** All that follows the start of a nested comment that is never closed. */
    OPEN_COMMENT
  }

  /**
   * A statement without its closing semicolon.
   *
   * @param body where the query of {@link Language#PIG_OVER_SQL} starts, or the open comment
   * @param closed whether it ended as its language asks, and not just because the text did
   */
  record Piece(Language language, int start, int body, int end, boolean closed) {
    Piece asClosed() {
      return new Piece(language, start, body, end, true);
    }
  }

  /** Where a word of a command stands, with any quotes. */
  record Word(int start, int end) {}

  /** The lines that are meant for a shell, or for the psql that reads a dump. */
  private static final Pattern IDLE_LINE = Pattern.compile("#!|\\\\(restrict|unrestrict) ");

  /** psql's way to choose a database, which ends with its line. */
  private static final Pattern CONNECT = Pattern.compile("\\\\(connect|c) [^;\\r\\n]*");

  private final String text;
  private final CharacterScanner chars;
  private final SqlStatementDetector openings;
  private final boolean mySqlDump;

  /** Whether the comments between statements nest. */
  private final boolean nests;

  private final BitSet directives = new BitSet();
  private int at;
  private boolean afterSql;

  /** Where the latest search for a statement began. */
  private int gap;

  StatementSplitter(String text) {
    this(text, MySqlDumps.isOne(text));
  }

  private StatementSplitter(String text, boolean mySqlDump) {
    this(text, mySqlDump, !mySqlDump && hasNestedComment(text) && hasSql(text));
  }

  private StatementSplitter(String text, boolean mySqlDump, boolean nests) {
    this.text = text;
    this.chars = new CharacterScanner(text);
    this.openings = new SqlStatementDetector(text, chars);
    this.mySqlDump = mySqlDump;
    this.nests = nests;
  }

  /** Whether a comment may open inside another. If not, both ways to read them agree. */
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

  /** Whether the text has a statement of SQL, whichever way its comments are read. */
  private static boolean hasSql(String text) {
    return Stream.of(false, true)
        .map(nests -> new StatementSplitter(text, /* mySqlDump= */ false, nests))
        .flatMap(splitter -> Stream.generate(splitter::next).takeWhile(Objects::nonNull))
        .anyMatch(
            piece -> piece.language() == Language.SQL || piece.language() == Language.PIG_OVER_SQL);
  }

  /** A cutter for a text that has come out of this one's. */
  StatementSplitter forPart(String part) {
    return new StatementSplitter(part, mySqlDump);
  }

  /** Where a {@code %declare} or {@code %default} starts inside the statements passed so far. */
  BitSet directives() {
    return directives;
  }

  /** The offsets that lie in the comments passed so far. */
  BitSet comments() {
    return chars.comments();
  }

  /** Whether the text ended inside a comment, or will have if SQL comes next. */
  boolean commentOpen() {
    CharacterScanner nested = new CharacterScanner(text);
    nested.skipBlanks(gap, !mySqlDump);
    return chars.commentOpen() || nested.commentOpen();
  }

  void resumeAt(int offset) {
    at = offset;
  }

  /** The next statement, or null if only blanks and comments are left. */
  @Nullable Piece next() {
    gap = at;
    at = chars.skipBlanks(at, nests);
    while (chars.charAt(at) == ';'
        || IDLE_LINE.matcher(text).region(at, text.length()).lookingAt()) {
      gap = chars.charAt(at) == ';' ? at + 1 : chars.lineEnd(at);
      at = chars.skipBlanks(gap, nests);
    }
    int past = pastHashComments(at);
    if (past > at && (afterSql || openings.startsSql(past))) {
      at = past;
    }
    afterSql = false;
    if (at == text.length()) {
      return null;
    } else if (nests && text.startsWith("/*", at)) {
      return openComment(at);
    }
    Matcher connect = CONNECT.matcher(text).region(at, text.length());
    if (connect.lookingAt()) {
      at = connect.end();
      return new Piece(Language.SQL, connect.start(), connect.start(), at, true);
    }
    String first = chars.wordAt(at);
    int second = chars.skipBlanks(at + first.length());
    if (chars.charAt(at) == '%') {
      int start = at;
      at = chars.lineEnd(at);
      return new Piece(Language.DIRECTIVE, start, start, at, true);
    } else if (!first.isEmpty() && chars.charAt(second) == '=') {
      int body = chars.skipBlanks(second + 1);
      return openings.startsQuery(body) ? sql(Language.PIG_OVER_SQL, body) : pig(Language.PIG);
    } else if (openings.startsSql(at)) {
      return sql(Language.SQL, at);
    } else if (chars.charAt(at) == '\\'
        || (PigKeywords.COMMANDS.contains(first) && chars.charAt(second) != ',')) {
      return command();
    }
    boolean macro =
        first.equals("DEFINE")
            && chars.charAt(chars.skipBlanks(second + chars.wordAt(second).length())) == '(';
    return pig(macro ? Language.MACRO : Language.PIG);
  }

  /** MySQL's comments, which Pig Latin does not have. */
  private int pastHashComments(int from) {
    int offset = from;
    while (chars.charAt(offset) == '#' || chars.charAt(offset) == ';') {
      offset =
          chars.skipBlanks(chars.charAt(offset) == ';' ? offset + 1 : chars.lineEnd(offset), nests);
    }
    return offset;
  }

  /** Pig Latin ends at a semicolon outside braces, or with the brace that closes a block. */
  private Piece pig(Language language) {
    int start = at;
    int end = at;
    int braces = 0;
    int parentheses = 0;
    boolean blockMayOpen = language == Language.MACRO;
    for (; at < text.length(); at = chars.skipBlanks(at)) {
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
        if (c == '}' && blockMayOpen && !chars.wordAt(chars.skipBlanks(at)).equals("PARALLEL")) {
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
    for (; at < text.length() && chars.charAt(at) != ';'; at = chars.skipBlanks(at, !mySqlDump)) {
      char c = text.charAt(at);
      String word = chars.wordAt(at);
      if (text.startsWith("/*", at)) {
        return openComment(start);
      } else if (c == '#'
          && (chars.lineEnd(end) < at || ",(".indexOf(chars.charAt(end - 1)) >= 0)) {
        at = chars.lineEnd(at);
        continue;
      } else if (word.equals("E") && chars.charAt(at + 1) == '\'') {
        at = chars.quoteEnd(at + 1, true);
      } else {
        at =
            c == '\'' || c == '"' || c == '`'
                ? chars.quoteEnd(at, mySqlDump && c == '\'')
                : at + Math.max(1, word.length());
      }
      end = at;
    }
    afterSql = true;
    return new Piece(language, start, body, end, at < text.length());
  }

  /** The rest of the text from {@code start}, given that the comment which comes next is open. */
  private Piece openComment(int start) {
    int comment = at;
    at = text.length();
    return new Piece(Language.OPEN_COMMENT, start, comment, at, false);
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
