package dev.duroc.translate.sql;

import dev.duroc.latin.plan.Node;
import dev.duroc.latin.plan.Relation;
import dev.duroc.translate.sql.scalar.Refusal;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;

/**
 * How many columns the table of a LOAD with no schema has: as many as its file, or its script
 * needs.
 */
final class Widths {
  private final Function<Node.Load, OptionalInt> files;
  private final Map<Relation, OptionalInt> measured = new HashMap<>();
  private final Map<Relation, Integer> needed = new HashMap<>();
  private boolean grown;

  Widths(Function<Node.Load, OptionalInt> files) {
    this.files = files;
  }

  int of(Relation load) {
    return Math.max(measured(load).orElse(1), needed.getOrDefault(load, 1));
  }

  void widen(Relation load, int width) {
    if (width > 2000) {
      throw Refusal.of("a field past the 2000th").toException();
    }
    grown |= width > of(load);
    needed.merge(load, width, Math::max);
  }

  /** Whether a table has turned out too narrow since this was last asked. */
  boolean takeGrown() {
    boolean was = grown;
    grown = false;
    return was;
  }

  /** Fails unless it is known where the fields of a LOAD end. */
  void require(Relation load) {
    if (measured(load).isEmpty()) {
      throw Refusal.of("a row of unknown width")
          .because(
              "`" + Relations.nameOf(load) + "` has no schema, and no file to count its fields in")
          .fix("name its fields with `AS (...)` where it is loaded")
          .toException();
    }
  }

  String explain(Relation load) {
    return measured(load).isPresent()
        ? "it has no schema, so its fields are text, and a short row ends in NULLs."
        : "it has no schema and no file, so it is assumed to end at the last field that is used.";
  }

  private OptionalInt measured(Relation load) {
    return measured.computeIfAbsent(load, unused -> files.apply((Node.Load) load.node()));
  }
}
