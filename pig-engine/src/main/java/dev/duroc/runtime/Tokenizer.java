package dev.duroc.runtime;

import dev.duroc.builtin.PigRegexFunctions;
import dev.duroc.row.Slice;

/**
 * Iterates over the tokens of a string as TOKENIZE finds them, without allocating a String, a tuple
 * or a bag.
 */
public final class Tokenizer {
  private final Slice token = new Slice();
  private byte[] bytes = new byte[0];
  private int at;
  private int end;

  public void start(Slice text) {
    bytes = text.bytes();
    at = text.from();
    end = at + text.length();
  }

  public boolean next() {
    byte[] text = bytes;
    int from = at;
    while (from < end && PigRegexFunctions.isTokenDelimiter(text[from])) {
      from++;
    }
    int to = from;
    while (to < end && !PigRegexFunctions.isTokenDelimiter(text[to])) {
      to++;
    }
    at = to;
    token.set(text, from, to - from);
    return to > from;
  }

  public Slice token() {
    return token;
  }
}
