package dev.duroc.sqllexer;

/** Finds the end of a block comment, which starts with a slash and a star. */
public final class BlockComments {
  private BlockComments() {}

  /**
   * Returns the offset after the first closing delimiter, as in Pig and MySQL, or -1 if there is
   * none.
   */
  public static int flatEnd(String text, int start) {
    int close = text.indexOf("*/", start + 2);
    return close < 0 ? -1 : close + 2;
  }

  /**
   * Returns the offset after the matching closing delimiter, with nesting as in PostgreSQL, or -1
   * if there is none.
   */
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
