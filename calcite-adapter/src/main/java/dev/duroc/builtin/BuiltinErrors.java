package dev.duroc.builtin;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.value.PigValueFormatter;
import org.jspecify.annotations.Nullable;

/** The error that a function raises at run time, where Pig would fail the job. */
final class BuiltinErrors {
  private static final int SHOWN = 80;

  private BuiltinErrors() {}

  static DurocException badValue(String summary, String fix) {
    return Diagnostic.error(ErrorCode.BAD_VALUE, summary).fix(fix).toException();
  }

  /** A value in backticks, cut short if it is long. */
  static String show(@Nullable Object value) {
    String text = value == null ? "null" : PigValueFormatter.of(value);
    return "`" + (text.length() > SHOWN ? text.substring(0, SHOWN) + "..." : text) + "`";
  }
}
