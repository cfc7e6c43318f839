package dev.duroc.translate.script;

import dev.duroc.diagnostic.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An empty database in which a file's statements are run, to find the rows that they insert. */
public interface ScratchDatabase {
  /** Runs a statement, or throws its error. */
  void run(Span statement);

  /** The rows of a table, as text. */
  List<List<@Nullable String>> rows(String table);
}
