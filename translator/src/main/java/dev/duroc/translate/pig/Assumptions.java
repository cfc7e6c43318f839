package dev.duroc.translate.pig;

import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.duroc.algebra.RelNodes;
import dev.duroc.translate.pig.expression.Guard;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.util.Util;

/** The comment at the top of a textbook script. */
final class Assumptions {
  /** More assumptions than this are a list, and not a sentence. */
  private static final int MAX_CLAUSES = 2;

  private final Set<String> loaded = new HashSet<>();
  private final Set<String> missing = new LinkedHashSet<>();
  private final SetMultimap<Guard.Kind, String> subjects =
      MultimapBuilder.enumKeys(Guard.Kind.class).linkedHashSetValues().build();

  private boolean namesColumns;
  private boolean namesLeadingColumns;

  /** Adds a file that does not exist, and says whether its LOAD has a schema. */
  void addMissing(String path, boolean withColumns) {
    namesColumns |= withColumns;
    missing.add(path);
  }

  /** Records that the script reads the first columns of a missing file by their positions. */
  void addLeadingColumns() {
    namesLeadingColumns = true;
  }

  /** Adds what is assumed where a guard is left out. */
  void add(Guard omitted) {
    subjects.put(omitted.kind(), omitted.subject());
  }

  /** Adds a file that the script loads. */
  void addLoaded(String path) {
    loaded.add(path);
  }

  /** If the script has {@code severalQueries}, one may guard against what another assumes away. */
  List<String> lines(boolean severalQueries) {
    List<String> clauses = new ArrayList<>();
    if (!missing.isEmpty()) {
      String files =
          missing.size() == 1
              ? missing.iterator().next()
              : missing.equals(loaded) ? "each file" : "each of " + listed(missing, " and ");
      clauses.add(
          files
              + (namesLeadingColumns
                  ? " has no header or quotes and starts with the columns named below"
                  : namesColumns
                      ? " has no header, no quotes, and the columns loaded below"
                      : " has no header and no quotes"));
    }
    Set<String> unquoted = subjects.get(Guard.Kind.QUOTES);
    for (Guard.Kind kind : subjects.keySet()) {
      Set<String> names = Sets.difference(subjects.get(kind), missing);
      // Only a quoted field can have a line break.
      boolean implied = kind == Guard.Kind.LINE_BREAKS && !unquoted.isEmpty();
      if (kind == Guard.Kind.QUOTES && names.size() > 1 && unquoted.equals(loaded)) {
        clauses.add(kind.assumption("these files"));
      } else if (kind == Guard.Kind.NULLS && !names.isEmpty() && missing.equals(loaded)) {
        clauses.add("there is no NULL in " + listed(names, " or "));
      } else if (!names.isEmpty() && !implied) {
        clauses.add(kind.assumption(listed(names, " or ")));
      }
    }
    // Guards of several kinds may stand for one assumption.
    clauses = clauses.stream().distinct().toList();
    String opening =
        severalQueries && !Set.of(Guard.Kind.QUOTES).containsAll(subjects.keySet())
            ? "Assumes, except where a query has a guard, "
            : "Assumes ";
    if (clauses.size() > MAX_CLAUSES) {
      return RelNodes.concat(List.of(opening + "that:"), Lists.transform(clauses, "* "::concat));
    }
    return clauses.isEmpty()
        ? List.of()
        : List.of(opening + listed(Lists.transform(clauses, "that "::concat), ", and ") + ".");
  }

  static String listed(Collection<String> items, String lastSeparator) {
    List<String> all = List.copyOf(items);
    return all.size() == 1
        ? all.get(0)
        : String.join(", ", Util.skipLast(all)) + lastSeparator + Util.last(all);
  }
}
