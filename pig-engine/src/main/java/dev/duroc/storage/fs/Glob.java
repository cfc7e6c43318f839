package dev.duroc.storage.fs;

import com.google.common.base.CharMatcher;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;

/**
 * Hadoop's patterns: {@code *}, {@code ?}, {@code [a-z]}, {@code [^a]} and <code>{a,b/c}</code>.
 */
public final class Glob {
  static final int MOST_ALTERNATIVES = 100_000;

  private static final CharMatcher WILDCARDS = CharMatcher.anyOf("*?[\\");
  private static final Pattern INNERMOST_BRACES = Pattern.compile("(?<!\\\\)\\{([^{}]*)}");

  private Glob() {}

  /** The members of a list such as <code>a,b/{c,d}</code>, which has two. */
  public static List<String> members(String list) {
    List<String> members = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i < list.length(); i++) {
      char character = list.charAt(i);
      if (character == '\\') {
        i++;
      } else if (character == '{' || character == '}') {
        depth += character == '{' ? 1 : -1;
      } else if (character == ',' && depth == 0) {
        members.add(list.substring(start, i));
        start = i + 1;
      }
    }
    members.add(list.substring(start));
    return members;
  }

  /** The patterns without braces that together match what {@code pattern} does. */
  public static Set<String> alternatives(String pattern) {
    Set<String> finished = new HashSet<>();
    Deque<String> waiting = new ArrayDeque<>(List.of(pattern));
    for (int made = 0; !waiting.isEmpty(); made++) {
      if (made > 2 * MOST_ALTERNATIVES) {
        throw StorageErrors.tooManyAlternatives();
      }
      String next = waiting.pop();
      Matcher braces = INNERMOST_BRACES.matcher(next);
      if (!braces.find()) {
        finished.add(next);
        continue;
      }
      for (String choice : members(braces.group(1))) {
        waiting.push(next.substring(0, braces.start()) + choice + next.substring(braces.end()));
      }
    }
    return finished;
  }

  public static boolean hasWildcard(String step) {
    return WILDCARDS.matchesAnyOf(step);
  }

  public static boolean isPattern(String path) {
    return hasWildcard(path) || path.contains("{");
  }

  /**
   * Whether a path lies on the way to something that {@code pattern} matches, or at or below it.
   */
  public static boolean meets(FilePath pattern, FilePath path) {
    int shared = Math.min(pattern.names().size(), path.names().size());
    return pattern.resolve("/").equals(path.resolve("/"))
        && IntStream.range(0, shared)
            .allMatch(i -> matches(pattern.names().get(i), path.names().get(i)));
  }

  private static boolean matches(String step, String name) {
    return step.equals(name) || (hasWildcard(step) && matcher(step).test(name));
  }

  /** Tests names against one step of a pattern. */
  public static Predicate<String> matcher(String step) {
    try {
      PathMatcher matcher =
          FileSystems.getDefault().getPathMatcher("glob:" + step.replace("[^", "[!"));
      return name -> matcher.matches(Path.of(name));
    } catch (PatternSyntaxException e) {
      throw StorageErrors.badPath(step, e.getDescription());
    }
  }
}
