package dev.duroc.runtime;

import dev.duroc.builtin.PigRegexFunctions;
import dev.duroc.row.Slice;

/** The tokens of a text, as TOKENIZE finds them, without making a String, a tuple or a bag. */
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
    while (from < end && PigRegexFunctions.partsTokens(text[from])) {
      from++;
    }
    int to = from;
    while (to < end && !PigRegexFunctions.partsTokens(text[to])) {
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
