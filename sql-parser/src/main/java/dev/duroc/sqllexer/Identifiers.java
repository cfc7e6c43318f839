package dev.duroc.sqllexer;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** SQL's rule for names: one that matches nothing exactly matches in any case. */
public final class Identifiers {
  private Identifiers() {}

  /** Returns the candidates that a name could mean. More than one makes it ambiguous. */
  public static <T> List<T> matching(
      String name, Iterable<T> candidates, Function<T, String> nameOf) {
    List<T> exact = new ArrayList<>();
    List<T> others = new ArrayList<>();
    for (T candidate : candidates) {
      String other = nameOf.apply(candidate);
      if (other.equalsIgnoreCase(name)) {
        (other.equals(name) ? exact : others).add(candidate);
      }
    }
    return exact.isEmpty() ? others : exact;
  }

  public static List<String> matching(String name, Iterable<String> candidates) {
    return matching(name, candidates, Function.identity());
  }
}
