package dev.duroc.translate.sql.scalar;

import com.google.common.collect.ImmutableMap;
import dev.duroc.builtin.template.SqlTemplate;
import dev.duroc.builtin.template.SqlTemplates;
import java.util.Map;
import java.util.Optional;

/** The functions in piggybank that are Java's own under another name. */
final class PiggybankTranslator {
  private static final String PACKAGE = "org.apache.pig.piggybank.evaluation.";

  /** Where either is null, most of SQL gives the other. */
  private static final String UNLESS_NULL =
      "CASE WHEN $0 IS NOT NULL AND $1 IS NOT NULL THEN %s($0, $1) END";

  private static final ImmutableMap<String, SqlTemplate> FORMS =
      ImmutableMap.<String, SqlTemplate>builder()
          .put("math.POW", SqlTemplate.of("POWER($0, $1)"))
          .put("math.MAX", SqlTemplate.of(UNLESS_NULL.formatted("GREATEST")))
          .put("math.MIN", SqlTemplate.of(UNLESS_NULL.formatted("LEAST")))
          .put("math.ABS", SqlTemplate.of("ABS($0)"))
          .put("math.SIGNUM", SqlTemplate.of("SIGN($0)"))
          .put("string.Reverse", SqlTemplate.of("REVERSE($0)"))
          .put("string.LENGTH", SqlTemplates.LENGTH)
          .put("string.UPPER", SqlTemplate.of("UPPER($0)"))
          .put("string.LOWER", SqlTemplate.of("LOWER($0)"))
          .buildOrThrow();

  private PiggybankTranslator() {}

  static Optional<SqlTemplate> formOf(String className) {
    // Pig chooses among classes such as math.IntMax for the one that a script names.
    String name = className.replaceFirst("\\.(Int|Long|Float|Double)(?=Max$|Min$|Abs$)", ".");
    return FORMS.entrySet().stream()
        .filter(entry -> name.equalsIgnoreCase(PACKAGE + entry.getKey()))
        .map(Map.Entry::getValue)
        .findFirst();
  }
}
