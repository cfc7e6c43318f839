package dev.duroc.database.constraint;

import static java.util.Objects.requireNonNull;

import dev.duroc.storage.fs.FilePath;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The fingerprints of the rows that a transaction block has written in tables with a deferrable
 * foreign key. PostgreSQL checks that key again at each update of such a row, even if it is
 * unchanged.
 */
final class WrittenRows {
  private final KeyIndexes undo;
  private final Map<FilePath, KeyIndex> byTable = new HashMap<>();

  WrittenRows(KeyIndexes undo) {
    this.undo = undo;
  }

  /**
   * Returns the test of whether the transaction wrote an old row, which also records the new one.
   */
  BiPredicate<@Nullable String @Nullable [], @Nullable String[]> of(TableRules rules) {
    KeyExtractor whole =
        KeyExtractor.ofColumns(
            rules.target().table(), rules.encoder().allPositions(), /* nullsDistinct= */ false);
    KeyIndex written =
        byTable.computeIfAbsent(rules.target().path(), unused -> new KeyIndex(whole));
    return (old, row) -> {
      boolean own = old != null && written.count(requireNonNull(whole.keyOf(old))) > 0;
      undo.add(written, requireNonNull(whole.keyOf(row)), 1);
      return own;
    };
  }

  void clear() {
    byTable.clear();
  }
}
