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
 * Hadoop's glob patterns: {@code *}, {@code ?}, {@code [a-z]}, {@code [^a]} and <code>{a,b/c}
 * </code>.
 */
public final class Glob {
  static final int MAX_ALTERNATIVES = 100_000;

  private static final CharMatcher WILDCARDS = CharMatcher.anyOf("*?[\\");
  private static final Pattern INNERMOST_BRACES = Pattern.compile("(?<!\\\\)\\{([^{}]*)}");

  private Glob() {}

  /**
   * Splits a list at the commas outside braces. For example, <code>a,b/{c,d}</code> has two
   * members.
   */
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

  /**
   * Expands braces: returns patterns without braces that together match what {@code pattern} does.
   */
  public static Set<String> alternatives(String pattern) {
    Set<String> finished = new HashSet<>();
    Deque<String> waiting = new ArrayDeque<>(List.of(pattern));
    for (int made = 0; !waiting.isEmpty(); made++) {
      if (made > 2 * MAX_ALTERNATIVES) {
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

  public static boolean hasWildcard(String component) {
    return WILDCARDS.matchesAnyOf(component);
  }

  public static boolean isPattern(String path) {
    return hasWildcard(path) || path.contains("{");
  }

  /**
   * Whether a path could be a match of {@code pattern}, or an ancestor or a descendant of a match.
   */
  public static boolean overlaps(FilePath pattern, FilePath path) {
    int shared = Math.min(pattern.names().size(), path.names().size());
    return pattern.resolve("/").equals(path.resolve("/"))
        && IntStream.range(0, shared)
            .allMatch(i -> matches(pattern.names().get(i), path.names().get(i)));
  }

  private static boolean matches(String component, String name) {
    return component.equals(name) || (hasWildcard(component) && matcher(component).test(name));
  }

  /** Returns a predicate that matches names against one path component of a pattern. */
  public static Predicate<String> matcher(String component) {
    try {
      PathMatcher matcher =
          FileSystems.getDefault().getPathMatcher("glob:" + component.replace("[^", "[!"));
      return name -> matcher.matches(Path.of(name));
    } catch (PatternSyntaxException e) {
      throw StorageErrors.badPath(component, e.getDescription());
    }
  }
}
