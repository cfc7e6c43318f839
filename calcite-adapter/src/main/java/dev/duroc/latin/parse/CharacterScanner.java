package dev.duroc.latin.parse;

import dev.duroc.sqllexer.BlockComments;
import java.util.BitSet;
import java.util.Locale;

/** Finds the ends of whitespace, comments, quoted strings and words in Pig Latin or SQL text. */
final class CharacterScanner {
  private final String text;
  private final BitSet comments = new BitSet();
  private boolean commentOpen;

  CharacterScanner(String text) {
    this.text = text;
  }

  /** The offsets inside the comments skipped so far. */
  BitSet comments() {
    return comments;
  }

  /** Whether the text ended inside a comment. */
  boolean commentOpen() {
    return commentOpen;
  }

  /** Skips whitespace and Pig Latin comments, which do not nest. */
  int skipWhitespace(int from) {
    return skipWhitespace(from, /* nested= */ false);
  }

  /** Skips whitespace and comments, stopping at an unterminated comment. */
  int skipWhitespace(int from, boolean nested) {
    int offset = from;
    while (true) {
      int next = isWhitespace(charAt(offset)) ? offset + 1 : commentEnd(offset, nested);
      if (next == offset) {
        return offset;
      }
      offset = next;
    }
  }

  /** The end of the comment that starts at {@code from}, or {@code from} if none does. */
  private int commentEnd(int from, boolean nested) {
    int end = from;
    if (text.startsWith("--", from)) {
      end = lineEnd(from);
    } else if (text.startsWith("/*", from) && !commentOpen) {
      int close = nested ? BlockComments.nestedEnd(text, from) : BlockComments.flatEnd(text, from);
      commentOpen = close < 0;
      end = commentOpen ? from : close;
    }
    comments.set(from, end);
    return end;
  }

  int quoteEnd(int open, boolean backslashEscapes) {
    for (int i = open + 1; i < text.length(); i++) {
      if (text.charAt(i) == text.charAt(open)) {
        return i + 1;
      } else if (backslashEscapes && text.charAt(i) == '\\') {
        i++;
      }
    }
    return text.length();
  }

  int lineEnd(int from) {
    int end = from;
    while (end < text.length() && text.charAt(end) != '\n' && text.charAt(end) != '\r') {
      end++;
    }
    return end;
  }

  /** The word at {@code from} in upper case, or the empty string. */
  String wordAt(int from) {
    int end = from;
    while (charAt(end) == '_' || (charAt(end) < 128 && Character.isLetterOrDigit(charAt(end)))) {
      end++;
    }
    return text.substring(from, end).toUpperCase(Locale.ROOT);
  }

  char charAt(int offset) {
    return offset < text.length() ? text.charAt(offset) : 0;
  }

  private static boolean isWhitespace(char c) {
    return Character.isWhitespace(c) || c == '\u00A0' || c == '\uFEFF';
  }

  /** Returns the start of a command's next word. Globs and flags can resemble comments. */
  int nextWord(int from, boolean shell) {
    int offset = from;
    while (!endsCommand(offset)) {
      boolean flag =
          text.startsWith("--", offset) && Character.isLetter(charAt(offset + 2)) && shell;
      boolean glob =
          text.startsWith("/*", offset)
              && (charAt(offset + 2) == '/' || text.indexOf("*/", offset + 2) < 0);
      int next =
          isWhitespace(charAt(offset))
              ? offset + 1
              : flag || glob ? offset : commentEnd(offset, /* nested= */ false);
      if (next == offset) {
        break;
      }
      offset = next;
    }
    return offset;
  }

  /** Returns the end of the command word that starts at {@code from}. */
  int wordEnd(int from) {
    int offset = from;
    while (!endsCommand(offset) && !isWhitespace(charAt(offset))) {
      char c = charAt(offset);
      offset = c == '\'' || c == '"' ? quoteEnd(offset, true) : offset + 1;
    }
    return offset;
  }

  boolean endsCommand(int offset) {
    return offset >= text.length() || ";\n\r".indexOf(text.charAt(offset)) >= 0;
  }
}
