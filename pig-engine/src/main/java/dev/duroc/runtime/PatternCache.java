package dev.duroc.runtime;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Caches the regular expression that one call site last compiled, since the next row nearly always
 * uses the same pattern.
 */
public final class PatternCache {
  private @Nullable Pattern last;

  public @Nullable Pattern get(@Nullable String regex) {
    if (regex == null) {
      return null;
    }
    if (last == null || !last.pattern().equals(regex)) {
      try {
        last = Pattern.compile(regex);
      } catch (PatternSyntaxException e) {
        throw Diagnostic.error(ErrorCode.BAD_VALUE, "`" + regex + "` is not a regular expression")
            .because(e.getDescription())
            .fix("put two backslashes before a character that is meant literally")
            .toException();
      }
    }
    return last;
  }
}
