package dev.duroc.translate.script;

import dev.duroc.diagnostic.DurocException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives the trials of a textbook script the rows that a file inserts, where they are not to be
 * written. A statement that fails here is still translated.
 */
final class TrialRows {
  private final @Nullable ScratchDatabase scratch;
  private final DirectoryOverlay overlay;

  /** With no scratch database, the rows of every table stay unknown. */
  TrialRows(@Nullable ScratchDatabase scratch, DirectoryOverlay overlay) {
    this.scratch = scratch;
    this.overlay = overlay;
  }

  void run(CommentedStatement statement) {
    try {
      if (scratch != null) {
        scratch.run(statement.text());
      }
    } catch (DurocException e) {
      // The trials do without its rows, as the student's database would have.
    }
  }

  /** Puts the rows that a table has now in its virtual file, if it has any. */
  void settle(String table) {
    try {
      List<List<@Nullable String>> rows = scratch == null ? List.of() : scratch.rows(table);
      if (!rows.isEmpty()) {
        overlay.fillForTrials(table, rows);
      }
    } catch (DurocException e) {
      // The scratch database could not create the table.
    }
  }
}
