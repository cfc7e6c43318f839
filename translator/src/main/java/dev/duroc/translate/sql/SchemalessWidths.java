package dev.duroc.translate.sql;

import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
import dev.duroc.translate.sql.scalar.TranslationErrors;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;

/**
 * Tracks the number of columns in the table for each LOAD without a schema: as many as its file
 * has, or as the script needs.
 */
final class SchemalessWidths {
  private final Function<BoundOperator.Load, OptionalInt> files;
  private final Map<BoundRelation, OptionalInt> measured = new HashMap<>();
  private final Map<BoundRelation, Integer> needed = new HashMap<>();
  private boolean widened;

  SchemalessWidths(Function<BoundOperator.Load, OptionalInt> files) {
    this.files = files;
  }

  int of(BoundRelation load) {
    return Math.max(measured(load).orElse(1), needed.getOrDefault(load, 1));
  }

  void widen(BoundRelation load, int width) {
    if (width > 2000) {
      throw TranslationErrors.of("a field past the 2000th").toException();
    }
    widened |= width > of(load);
    needed.merge(load, width, Math::max);
  }

  /** Whether any table has been widened since the last call. */
  boolean getAndClearWidened() {
    boolean was = widened;
    widened = false;
    return was;
  }

  /** Fails unless the number of fields of a LOAD is known. */
  void require(BoundRelation load) {
    if (measured(load).isEmpty()) {
      throw TranslationErrors.of("a row of unknown width")
          .because(
              "`"
                  + RelationTranslator.nameOf(load)
                  + "` has no schema, and no file to count its fields in")
          .fix("name its fields with `AS (...)` where it is loaded")
          .toException();
    }
  }

  String explain(BoundRelation load) {
    return measured(load).isPresent()
        ? "it has no schema, so its fields are text, and a short row ends in NULLs."
        : "it has no schema and no file, so it is assumed to end at the last field that is used.";
  }

  private OptionalInt measured(BoundRelation load) {
    return measured.computeIfAbsent(load, unused -> files.apply((BoundOperator.Load) load.node()));
  }
}
