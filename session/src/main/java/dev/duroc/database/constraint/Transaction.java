package dev.duroc.database.constraint;

import com.google.common.collect.Lists;
import dev.duroc.catalog.NamedConstraint;
import dev.duroc.catalog.RelationName;
import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.TableStore;
import dev.duroc.database.store.TableStores;
import dev.duroc.database.store.WriteTarget;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.storage.fs.FilePath;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a session has changed and not yet committed, with what it needs to check those changes.
 * One object serves the session's transactions in turn.
 */
public final class Transaction {
  /** The changes up to some point, to which the transaction can return. */
  public static final class Savepoint {
    private final Map<TableStore, TableStore.Savepoint> stores;
    private final long indexes;
    private final DeferredChecks deferred;

    private Savepoint(
        Map<TableStore, TableStore.Savepoint> stores, long indexes, DeferredChecks deferred) {
      this.stores = stores;
      this.indexes = indexes;
      this.deferred = deferred;
    }
  }

  private record Name(@Nullable String schema, String table, WriteTarget.Access access) {}

  private final TableStores stores;
  private final KeyIndexes indexes = new KeyIndexes();
  private final WrittenRows writtenRows = new WrittenRows(indexes);
  private final SerialCounters serials = new SerialCounters();
  private final Map<Name, TableRules> rulesByName = new HashMap<>();
  private final Set<FilePath> uncheckedTables = new HashSet<>();
  private DeferredChecks deferred = DeferredChecks.NONE;
  private boolean checksForeignKeys = true;
  private long redefinitions;
  private boolean inBlock;

  public Transaction(TableStores stores) {
    this.stores = stores;
  }

  public KeyIndexes indexes() {
    return indexes;
  }

  public SerialCounters serials() {
    return serials;
  }

  /**
   * Resolves a table for writing, and locks its store. Only the first call for a name touches a
   * file.
   */
  public TableRules rulesOf(
      RelationName name, WriteTarget.Access access, StatementContext context) {
    return rulesByName.computeIfAbsent(
        new Name(name.schema(), name.name(), access),
        unused -> rulesOf(context.target(name, access), context));
  }

  public TableRules rulesOf(WriteTarget target, StatementContext context) {
    return new TableRules(target, serials, context);
  }

  /** Forgets what was prepared for names, because a definition or a setting may have changed. */
  public void forgetRules() {
    rulesByName.clear();
  }

  /** Switches the checks and the actions of foreign keys on or off, for the rest of the session. */
  public void setChecksForeignKeys(boolean on) {
    checksForeignKeys = on;
  }

  /** Like {@link #setChecksForeignKeys(boolean)}, for the changes to one table. */
  public void setChecksForeignKeys(WriteTarget table, boolean on) {
    if (on) {
      uncheckedTables.remove(table.path());
    } else {
      uncheckedTables.add(table.path());
    }
  }

  public boolean checksForeignKeys() {
    return checksForeignKeys;
  }

  public boolean checksForeignKeysOf(WriteTarget table) {
    return checksForeignKeys && !uncheckedTables.contains(table.path());
  }

  /**
   * Says whether the next statement is in a block, where others may follow it before the commit.
   */
  public void setInBlock(boolean inBlock) {
    this.inBlock = inBlock;
  }

  Optional<WrittenRows> writtenRows() {
    return inBlock ? Optional.of(writtenRows) : Optional.empty();
  }

  boolean isDeferred(NamedConstraint<?> constraint) {
    return deferred.isDeferred(constraint);
  }

  void defer(PendingCheck check) {
    deferred = deferred.with(check);
  }

  /** Notes a change to a table that a foreign key covers. If that is deferred, DDL must wait. */
  void noteChange(WriteTarget table, NamedConstraint<?> key) {
    if (isDeferred(key)) {
      deferred =
          deferred.with(
              new DeferredChecks.Change(table.path(), key.name(), key.attributes().timing()));
    }
  }

  /** Executes SET CONSTRAINTS. Those that become immediate are checked now. */
  public void setDeferred(List<String> constraints, boolean defers, StatementContext context) {
    deferred = deferred.withTiming(constraints, defers).afterVerifying(/* all= */ false, context);
  }

  /** Runs the checks that were put off until the commit. */
  public void verifyDeferred(StatementContext context) {
    deferred = deferred.afterVerifying(/* all= */ true, context);
  }

  /** Prepares for a change to a table that its indexes cannot follow, such as ALTER or DROP. */
  public void beforeRedefining(WriteTarget table) {
    if (deferred.unchecked().stream().anyMatch(change -> change.table().equals(table.path()))) {
      throw ConstraintErrors.checksPending(table);
    }
    beforeEditing(table);
  }

  /** Like {@link #beforeRedefining}, for a change that need not wait for a foreign key's checks. */
  public void beforeEditing(WriteTarget table) {
    requireNone(
        deferred.checks().filter(check -> check.constraint().syntax() instanceof TableSyntax.Key),
        table);
    indexes.discard(table.path());
    forgetRules();
    redefinitions++;
  }

  /** Prepares to rename a table or a constraint. Deferred checks find those by name. */
  public void beforeRenaming(WriteTarget table) {
    requireNone(deferred.checks(), table);
    beforeEditing(table);
  }

  /** A number that changes whenever a definition may have. */
  long redefinitions() {
    return redefinitions;
  }

  private static void requireNone(Stream<PendingCheck> checks, WriteTarget table) {
    if (checks.anyMatch(check -> check.tables().stream().anyMatch(table::isSameTable))) {
      throw ConstraintErrors.checksPending(table);
    }
  }

  public Savepoint savepoint() {
    return new Savepoint(stores.savepoint(), indexes.savepoint(), deferred);
  }

  public void rollbackTo(Savepoint savepoint) {
    stores.rollbackTo(savepoint.stores);
    indexes.rollbackTo(savepoint.indexes);
    deferred = savepoint.deferred;
    forgetRules();
  }

  /** Deletes the staged files that neither the present state nor any of the savepoints needs. */
  public void collectGarbage(List<Savepoint> savepoints) {
    stores.collectGarbage(Lists.transform(savepoints, savepoint -> savepoint.stores));
  }

  /** Commits or, if that fails, rolls back. The deferred checks must have been run. */
  public void commit(Consumer<Diagnostic> warnings) {
    try {
      serials.save();
      serials.clear();
      stores.commit(warnings);
      indexes.committed();
    } finally {
      rollback();
    }
  }

  public void rollback() {
    try {
      serials.save();
    } catch (DurocException unsaved) {
      // No committed row has those numbers.
    } finally {
      serials.clear();
      indexes.end();
      writtenRows.clear();
      deferred = DeferredChecks.NONE;
      forgetRules();
      stores.end();
    }
  }
}
