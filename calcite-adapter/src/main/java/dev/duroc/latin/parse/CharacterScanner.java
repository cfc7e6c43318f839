package dev.duroc.latin.parse;

import dev.duroc.sqllexer.BlockComments;
import java.util.BitSet;
import java.util.Locale;

/** Finds the ends of blanks, comments, quotes and words in a text of either language. */
final class CharacterScanner {
  private final String text;
  private final BitSet comments = new BitSet();
  private boolean commentOpen;

  CharacterScanner(String text) {
    this.text = text;
  }

  /** The offsets that lie in the comments passed so far. */
  BitSet comments() {
    return comments;
  }

  /** Whether the text ended inside a comment. */
  boolean commentOpen() {
    return commentOpen;
  }

  /** Skips blanks, and comments as Pig Latin has them. */
  int skipBlanks(int from) {
    return skipBlanks(from, /* nested= */ false);
  }

  /** Skips blanks and comments, and stops at a comment that is never closed. */
  int skipBlanks(int from, boolean nested) {
    int offset = from;
    while (true) {
      int next = isBlank(charAt(offset)) ? offset + 1 : commentEnd(offset, nested);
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

  /** The word at {@code from} in capitals, or the empty string. */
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

  private static boolean isBlank(char c) {
    return Character.isWhitespace(c) || c == '\u00A0' || c == '\uFEFF';
  }

  /** Where the next word of a command starts. Paths and flags may look much like comments. */
  int nextWord(int from, boolean shell) {
    int offset = from;
    while (!endsCommand(offset)) {
      boolean flag =
          text.startsWith("--", offset) && Character.isLetter(charAt(offset + 2)) && shell;
      boolean glob =
          text.startsWith("/*", offset)
              && (charAt(offset + 2) == '/' || text.indexOf("*/", offset + 2) < 0);
      int next =
          isBlank(charAt(offset))
              ? offset + 1
              : flag || glob ? offset : commentEnd(offset, /* nested= */ false);
      if (next == offset) {
        break;
      }
      offset = next;
    }
    return offset;
  }

  /** Where the word of a command that starts at {@code from} ends. */
  int wordEnd(int from) {
    int offset = from;
    while (!endsCommand(offset) && !isBlank(charAt(offset))) {
      char c = charAt(offset);
      offset = c == '\'' || c == '"' ? quoteEnd(offset, true) : offset + 1;
    }
    return offset;
  }

  boolean endsCommand(int offset) {
    return offset >= text.length() || ";\n\r".indexOf(text.charAt(offset)) >= 0;
  }
}
