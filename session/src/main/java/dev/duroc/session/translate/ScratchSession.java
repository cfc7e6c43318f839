package dev.duroc.session.translate;

import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.session.result.CellText;
import dev.duroc.session.result.RowsResult;
import dev.duroc.sqllexer.Quoting;
import dev.duroc.translate.script.ScratchDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A session with no data directory, whose tables last until it is closed. */
final class ScratchSession implements ScratchDatabase {
  private final BiConsumer<Source, Consumer<RowsResult>> runner;

  /** {@code runner} runs a source in that session, and passes on the rows of each query. */
  ScratchSession(BiConsumer<Source, Consumer<RowsResult>> runner) {
    this.runner = runner;
  }

  @Override
  public void run(Span statement) {
    try {
      runner.accept(new Source("statement", statement.text()).in(statement.dialect()), rows -> {});
    } catch (DurocException e) {
      throw e.diagnostic().at(statement).toException();
    }
  }

  @Override
  public List<List<@Nullable String>> rows(String table) {
    List<List<@Nullable String>> all = new ArrayList<>();
    runner.accept(
        new Source("statement", "SELECT * FROM " + Quoting.identifier(table)),
        rows -> {
          for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
            all.add(CellText.of(rows, row));
          }
        });
    return all;
  }
}
