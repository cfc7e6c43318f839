package dev.duroc.sqllexer;

/** Finds where a comment that starts with a slash and a star ends. */
public final class BlockComments {
  private BlockComments() {}

  /** The offset after the first closing mark, as Pig and MySQL read it, or -1 if there is none. */
  public static int flatEnd(String text, int start) {
    int close = text.indexOf("*/", start + 2);
    return close < 0 ? -1 : close + 2;
  }

  /** The offset after the mark that balances this one, as PostgreSQL reads it, or -1. */
  public static int nestedEnd(String text, int start) {
    int depth = 0;
    for (int at = start; at < text.length(); ) {
      int step = text.startsWith("/*", at) ? 1 : text.startsWith("*/", at) ? -1 : 0;
      at += step == 0 ? 1 : 2;
      depth += step;
      if (depth == 0) {
        return at;
      }
    }
    return -1;
  }
}
