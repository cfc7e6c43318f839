package dev.duroc.translate.sql.scalar;

import com.google.common.collect.ImmutableMap;
import dev.duroc.builtin.form.Forms;
import dev.duroc.builtin.form.SqlForm;
import java.util.Map;
import java.util.Optional;

/** The functions in piggybank that are Java's own under another name. */
final class Piggybank {
  private static final String PACKAGE = "org.apache.pig.piggybank.evaluation.";

  /** Where either is null, most of SQL gives the other. */
  private static final String UNLESS_NULL =
      "CASE WHEN $0 IS NOT NULL AND $1 IS NOT NULL THEN %s($0, $1) END";

  private static final ImmutableMap<String, SqlForm> FORMS =
      ImmutableMap.<String, SqlForm>builder()
          .put("math.POW", SqlForm.of("POWER($0, $1)"))
          .put("math.MAX", SqlForm.of(UNLESS_NULL.formatted("GREATEST")))
          .put("math.MIN", SqlForm.of(UNLESS_NULL.formatted("LEAST")))
          .put("math.ABS", SqlForm.of("ABS($0)"))
          .put("math.SIGNUM", SqlForm.of("SIGN($0)"))
          .put("string.Reverse", SqlForm.of("REVERSE($0)"))
          .put("string.LENGTH", Forms.LENGTH)
          .put("string.UPPER", SqlForm.of("UPPER($0)"))
          .put("string.LOWER", SqlForm.of("LOWER($0)"))
          .buildOrThrow();

  private Piggybank() {}

  static Optional<SqlForm> formOf(String className) {
    // Pig chooses among classes such as math.IntMax for the one that a script names.
    String name = className.replaceFirst("\\.(Int|Long|Float|Double)(?=Max$|Min$|Abs$)", ".");
    return FORMS.entrySet().stream()
        .filter(entry -> name.equalsIgnoreCase(PACKAGE + entry.getKey()))
        .map(Map.Entry::getValue)
        .findFirst();
  }
}
