package dev.duroc.value;

import dev.duroc.diagnostic.Cancellation;

/**
 * A string whose matching against a user's regular expression can be cancelled. A match can
 * backtrack for years, and can be interrupted only when it reads a character.
 */
public final class InterruptibleCharSequence implements CharSequence {
  private static final int READS_BETWEEN_CHECKS = 1 << 16;

  private final String text;
  private int reads;

  public InterruptibleCharSequence(String text) {
    this.text = text;
  }

  @Override
  public char charAt(int index) {
    if (++reads == READS_BETWEEN_CHECKS) {
      reads = 0;
      Cancellation.check();
    }
    return text.charAt(index);
  }

  @Override
  public int length() {
    return text.length();
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return text.substring(start, end);
  }

  @Override
  public String toString() {
    return text;
  }
}
