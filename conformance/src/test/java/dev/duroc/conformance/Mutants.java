package dev.duroc.conformance;

import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Makes the mistakes that students make, one at a time, in a script that is right. */
final class Mutants {
  private static final Map<String, String> MISTAKES =
      ImmutableMap.<String, String>builder()
          .put("COUNT_STAR\\(", "COUNT(")
          .put(" (LEFT|RIGHT|FULL)( OUTER)?,", ",")
          .put(" >= ", " > ")
          .put(" <= ", " < ")
          .put(" > ", " >= ")
          .put(" < ", " <= ")
          .put("(?m)= DISTINCT (\\w+);$", "= FOREACH $1 GENERATE *;")
          .put("[\\w:.]+ IS NOT NULL", "1 == 1")
          .put("[\\w:.]+ IS NULL", "1 == 0")
          .put(" DESC\\b", "")
          .put("\\bMAX\\(", "MIN(")
          .put(" AND ", " OR ")
          .buildOrThrow();

  private Mutants() {}

  static List<String> of(String script) {
    List<String> mutants = new ArrayList<>();
    MISTAKES.forEach(
        (right, wrong) ->
            Pattern.compile(right)
                .matcher(script)
                .results()
                .forEach(
                    match ->
                        mutants.add(
                            script.substring(0, match.start())
                                + match.group().replaceFirst(right, wrong)
                                + script.substring(match.end()))));
    return mutants;
  }
}
