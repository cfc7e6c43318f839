package dev.duroc.database.constraint;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.catalog.Table;
import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.WriteTarget;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * A session's indexes. One is built by scanning its table when it is first needed, follows each
 * change that the session makes, and serves later transactions for as long as no one else has
 * changed the table's files.
 */
public final class KeyIndexes {
  /** Beyond this many changes, a rollback discards a table's indexes instead of undoing them. */
  private static final int MAX_UNDO_ENTRIES = 200_000;

  /** The indexes of one table. */
  private static final class Entry {
    final Map<KeyExtractor, KeyIndex> indexes = new LinkedHashMap<>();
    WriteTarget target;

    /** The committed files that the indexes describe, apart from this transaction's changes. */
    List<FileEntry> files;

    boolean checked = true;

    Entry(WriteTarget target) {
      this.target = target;
      this.files = target.files();
    }
  }

  private final Map<FilePath, Entry> tables = new HashMap<>();
  private final Set<FilePath> changed = new HashSet<>();
  private final List<Runnable> undoLog = new ArrayList<>();

  /** How many entries were dropped from the start of the log. */
  private long dropped;

  /**
   * Returns an index, which is built if necessary. No change to the table may be under way then.
   */
  public KeyIndex of(WriteTarget target, KeyExtractor key, StatementContext context) {
    Entry entry = entryOf(target);
    KeyIndex known = entry.indexes.get(key);
    if (known != null) {
      return known;
    }
    KeyIndex index = new KeyIndex(key);
    target.forEachRow(
        key.positions(),
        context,
        row -> Optional.ofNullable(key.keyOf(row)).ifPresent(value -> index.add(value, 1)));
    return register(entry, index);
  }

  /** Returns an index of no rows, for a table whose rows are being replaced. */
  KeyIndex empty(WriteTarget target, KeyExtractor key) {
    Entry entry = entryOf(target);
    return Optional.ofNullable(entry.indexes.get(key))
        .orElseGet(() -> register(entry, new KeyIndex(key)));
  }

  /** Notes that a table is about to change, and returns the indexes that must follow. */
  List<KeyIndex> beforeChanging(WriteTarget target) {
    changed.add(target.path());
    return tables.containsKey(target.path())
        ? List.copyOf(entryOf(target).indexes.values())
        : List.of();
  }

  /** Changes the count of a value so that a rollback can undo it, and returns the new count. */
  @CanIgnoreReturnValue
  int add(KeyIndex index, String value, int change) {
    int count = index.add(value, change);
    log(() -> index.add(value, -change));
    return count;
  }

  /**
   * Discards the indexes of a table whose rows or definition change in a way that they do not
   * follow.
   */
  public void discard(FilePath table) {
    tables.remove(table);
    changed.add(table);
  }

  long savepoint() {
    return dropped + undoLog.size();
  }

  void rollbackTo(long savepoint) {
    if (savepoint < dropped) {
      tables.keySet().removeAll(changed);
      undoLog.clear();
      dropped = savepoint;
    }
    while (savepoint() > savepoint) {
      undoLog.remove(undoLog.size() - 1).run();
    }
  }

  /** Notes the files that a commit has left. The lock must still be held. */
  void committed() {
    for (FilePath table : changed) {
      Entry entry = tables.remove(table);
      if (entry != null) {
        try {
          entry.files = entry.target.files();
          tables.put(table, entry);
        } catch (DurocException unlisted) {
          // The indexes are built again when they are needed.
        }
      }
    }
    undoLog.clear();
    dropped = 0;
  }

  /** Ends a transaction, and undoes what it has not committed. */
  void end() {
    rollbackTo(0);
    changed.clear();
    tables.values().forEach(entry -> entry.checked = false);
  }

  private KeyIndex register(Entry entry, KeyIndex index) {
    entry.indexes.put(index.key(), index);
    if (changed.contains(entry.target.path())) {
      // It has rows that the log knows nothing of.
      log(() -> entry.indexes.remove(index.key()));
    }
    return index;
  }

  private Entry entryOf(WriteTarget target) {
    Entry entry = tables.get(target.path());
    if (entry == null
        || !(entry.checked
            || (hasSameColumns(entry.target, target) && entry.files.equals(target.files())))) {
      entry = new Entry(target);
      tables.put(target.path(), entry);
      if (changed.contains(target.path())) {
        log(() -> tables.remove(target.path()));
      }
    }
    entry.checked = true;
    entry.target = target;
    return entry;
  }

  private static boolean hasSameColumns(WriteTarget one, WriteTarget other) {
    Function<Table.Column, List<Object>> essence = column -> List.of(column.name(), column.type());
    return Lists.transform(one.table().columns(), essence::apply)
        .equals(Lists.transform(other.table().columns(), essence::apply));
  }

  private void log(Runnable undo) {
    if (undoLog.size() == MAX_UNDO_ENTRIES) {
      dropped += undoLog.size();
      undoLog.clear();
    }
    undoLog.add(undo);
  }
}
