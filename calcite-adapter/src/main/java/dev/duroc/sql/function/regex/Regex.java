package dev.duroc.sql.function.regex;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Streams;
import dev.duroc.sql.function.base.CompiledPatternCache;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.regex.RegexFragment.Preference;
import dev.duroc.value.InterruptibleCharSequence;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A compiled regular expression. Java's engine finds where a match starts; if PostgreSQL might
 * prefer a longer or a shorter match there, the other possible ends are then tried.
 */
public final class Regex {
  private static final CompiledPatternCache<List<String>, Regex> CACHE =
      new CompiledPatternCache<>(key -> compile(key.get(0), key.get(1)));

  private static final Pattern EMBEDDED_OPTIONS =
      Pattern.compile("\\*\\*\\*=|(?:\\*\\*\\*:)?(?:\\(\\?([a-z]+)\\))?");
  private static final Pattern POSIX_IN_JAVA =
      Pattern.compile("\\[:([a-z]+):]|\\\\[pPxN]\\{|\\\\.|\\{(?!\\d)");

  private final String javaFlags;
  private final String javaBody;
  private final Pattern pattern;

  /** The length that is preferred to that of Java's first match, if they may differ. */
  private final Preference correction;

  /** The parsed pattern, if its groups must be found by a {@link DissectedMatch}. */
  private final @Nullable RegexFragment dissected;

  private final Map<String, Pattern> fragments = new ConcurrentHashMap<>();

  private Regex(String javaFlags, String javaBody, @Nullable RegexFragment parsed) {
    this.javaFlags = "(?" + javaFlags + ")";
    this.javaBody = javaBody;
    this.pattern = Pattern.compile(this.javaFlags + javaBody);
    this.correction = parsed == null || parsed.isExact() ? Preference.NONE : parsed.preference();
    this.dissected = parsed == null || parsed.capturesExactly() ? null : parsed;
  }

  public static Regex of(String source, String flags) {
    return CACHE.get(List.of(source, flags));
  }

  private static Regex compile(String source, String flags) {
    RegexOptions options = RegexOptions.of(flags);
    String body = source;
    Matcher prefix = EMBEDDED_OPTIONS.matcher(source);
    if (options.syntax() == RegexOptions.Syntax.POSTGRESQL && prefix.lookingAt()) {
      options =
          RegexOptions.of(
              flags
                  + (prefix.group().equals("***=") ? "q" : Objects.toString(prefix.group(1), "")));
      body = source.substring(prefix.end());
    }
    String caseFlags = options.ignoreCase() ? "iu" : "";
    try {
      if (options.syntax() == RegexOptions.Syntax.JAVA) {
        String javaFlags =
            (options.dotStopsAtNewline() ? "d" : "sd")
                + (options.anchorsMatchLines() ? "m" : "")
                + (options.expanded() ? "x" : "");
        return new Regex(javaFlags + caseFlags, withPosixClasses(body), null);
      }
      RegexFragment parsed = RegexParser.parse(body, options);
      return new Regex("s" + caseFlags, parsed.java(), parsed);
    } catch (PatternSyntaxException e) {
      throw FunctionErrors.badArgument(
          "`" + source + "` is not a regular expression: " + e.getDescription());
    }
  }

  /** Adds to Java's syntax what MySQL also takes: POSIX's classes, and a brace that is no bound. */
  private static String withPosixClasses(String regex) {
    return POSIX_IN_JAVA
        .matcher(regex)
        .replaceAll(
            part -> {
              String members =
                  part.group(1) == null ? null : CharacterClasses.named(part.group(1), false);
              return Matcher.quoteReplacement(
                  members != null ? members : part.group().equals("{") ? "\\{" : part.group());
            });
  }

  /** The pattern's flags in Java's syntax, such as {@code (?s)}. */
  public String javaFlags() {
    return javaFlags;
  }

  /** The pattern in Java's syntax, without its flags. It matches the same strings. */
  public String javaBody() {
    return javaBody;
  }

  /** Whether Java's engine alone is known to choose the same part of a string as this does. */
  public boolean matchesAsInJava() {
    return correction == Preference.NONE;
  }

  /** Whether Java's engine alone divides a match among the groups as this does. */
  public boolean capturesAsInJava() {
    return dissected == null;
  }

  public int groupCount() {
    return pattern.matcher("").groupCount();
  }

  boolean isFoundIn(String text) {
    return pattern.matcher(new InterruptibleCharSequence(text)).find();
  }

  /** The successive matches at or after a UTF-16 index, each found when it is asked for. */
  Stream<MatchResult> matches(String text, int from) {
    Matcher matcher = matcher(pattern, text);
    return Streams.stream(
        new AbstractIterator<MatchResult>() {
          private int position = from;

          @Override
          protected @Nullable MatchResult computeNext() {
            if (position > text.length() || !matcher.region(position, text.length()).find()) {
              return endOfData();
            }
            MatchResult match = preferred(matcher, text);
            position = match.end() > match.start() ? match.end() : after(text, match.end());
            return dissected == null
                ? match
                : new DissectedMatch(
                    match,
                    text,
                    dissected,
                    javaFlags.contains("i"),
                    part -> matcher(compiled(part), text));
          }
        });
  }

  private Pattern compiled(RegexFragment part) {
    return fragments.computeIfAbsent(part.java(), java -> Pattern.compile(javaFlags + java));
  }

  /** A matcher whose anchors and lookarounds see the whole text, whatever its region. */
  private static Matcher matcher(Pattern pattern, String text) {
    return pattern
        .matcher(new InterruptibleCharSequence(text))
        .useAnchoringBounds(false)
        .useTransparentBounds(true);
  }

  private MatchResult preferred(Matcher matcher, String text) {
    MatchResult best = matcher.toMatchResult();
    int start = best.start();
    if (correction == Preference.SHORTEST) {
      for (int end = start; end < best.end(); end = after(text, end)) {
        if (matcher.region(start, end).matches()) {
          return matcher.toMatchResult();
        }
      }
    } else if (correction == Preference.LONGEST) {
      for (int end = after(text, best.end()); end <= text.length(); end = after(text, end)) {
        if (matcher.region(start, end).matches()) {
          best = matcher.toMatchResult();
        } else if (!matcher.hitEnd()) {
          break;
        }
      }
    }
    return best;
  }

  private static int after(String text, int index) {
    return index < text.length() ? text.offsetByCodePoints(index, 1) : index + 1;
  }
}
