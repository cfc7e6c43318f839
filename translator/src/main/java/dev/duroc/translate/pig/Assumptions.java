package dev.duroc.translate.pig;

import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.SetMultimap;
import dev.duroc.translate.pig.expression.Guard;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.util.Util;

/** The comment at the top of a textbook script. */
final class Assumptions {
  private final Set<String> files = new LinkedHashSet<>();
  private final SetMultimap<Guard.Kind, String> subjects =
      MultimapBuilder.enumKeys(Guard.Kind.class).linkedHashSetValues().build();

  /** Adds a file that does not exist. */
  void addFile(String path) {
    files.add(path);
  }

  /** Adds what is assumed where a guard is left out. */
  void add(Guard omitted) {
    subjects.put(omitted.kind(), omitted.subject());
  }

  Optional<String> sentence() {
    List<String> clauses = new ArrayList<>();
    if (!files.isEmpty()) {
      clauses.add(
          listed(files, " and ")
              + (files.size() == 1
                  ? " has the columns of its LOAD"
                  : " have the columns of their LOADs")
              + " and no header");
    }
    subjects
        .asMap()
        .forEach(
            (kind, names) ->
                clauses.add(
                    kind.assumption(
                        kind == Guard.Kind.NO_ROWS && names.size() > 1
                            ? "each of " + listed(names, " and ")
                            : listed(names, " or "))));
    return clauses.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "Assumes " + listed(Lists.transform(clauses, "that "::concat), ", and ") + ".");
  }

  private static String listed(Collection<String> items, String lastSeparator) {
    List<String> all = List.copyOf(items);
    return all.size() == 1
        ? all.get(0)
        : String.join(", ", Util.skipLast(all)) + lastSeparator + Util.last(all);
  }
}
