package dev.duroc.builtin;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.value.PigValueFormatter;
import org.jspecify.annotations.Nullable;

/** Creates the errors that builtins raise at run time, where Pig would fail the job. */
final class BuiltinErrors {
  private static final int MAX_SHOWN_LENGTH = 80;

  private BuiltinErrors() {}

  static DurocException badValue(String summary, String fix) {
    return Diagnostic.error(ErrorCode.BAD_VALUE, summary).fix(fix).toException();
  }

  /** Formats a value in backticks, truncated if it is long. */
  static String show(@Nullable Object value) {
    String text = value == null ? "null" : PigValueFormatter.of(value);
    return "`"
        + (text.length() > MAX_SHOWN_LENGTH ? text.substring(0, MAX_SHOWN_LENGTH) + "..." : text)
        + "`";
  }
}
