package dev.duroc.database.constraint;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.catalog.NamedConstraint;
import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.WriteTarget;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.sqlparser.tree.TableSyntax.ReferentialAction;
import dev.duroc.sqlparser.tree.TableSyntax.Timing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks the keys of the rows that one statement changes in one table, and keeps the table's
 * indexes up to date. What it cannot decide at once, it leaves as {@link #pendingChecks} and {@link
 * #cascades}.
 */
public final class ConstraintChecker {
  /**
   * What a statement may do to a table, which decides the constraints that it can break.
   *
   * @param updated the positions of the columns that it assigns
   * @param replaces whether it first removes all the rows
   */
  public record Changes(boolean inserts, boolean deletes, Set<Integer> updated, boolean replaces) {
    public static Changes inserts(boolean replaces) {
      return new Changes(true, false, Set.of(), replaces);
    }

    public boolean edits() {
      return deletes || !updated.isEmpty();
    }

    boolean updates(KeyExtractor key) {
      return !Collections.disjoint(updated, key.positions());
    }
  }

  /**
   * The parents that a foreign key's action must follow.
   *
   * @param parents by their old keys, each as it is now, or empty if it was deleted
   */
  public record Cascade(ForeignKeyLink link, Map<String, Optional<@Nullable String[]>> parents) {}

  private final Transaction transaction;
  private final KeyIndexes indexes;
  private final TableRules rules;
  private final WriteTarget target;
  private final Changes changes;
  private final StatementContext context;
  private final IdentityHashMap<KeyIndex, UniqueKey> uniqueKeys = new IdentityHashMap<>(1);
  private final List<TableRules.Reference> references;
  private final List<ForeignKeyLink> referrers;
  private final List<KeyIndex> maintained;
  private final List<PendingCheck> pendingChecks = new ArrayList<>();
  private final IdentityHashMap<ForeignKeyLink, Cascade> cascades = new IdentityHashMap<>(1);
  private final long redefinitions;

  /** See {@link WrittenRows#of}. Null if the table's rows are not recorded. */
  private final @Nullable BiPredicate<@Nullable String @Nullable [], @Nullable String[]> rewrites;

  private boolean isDoomed;

  public ConstraintChecker(
      Transaction transaction, TableRules rules, Changes changes, StatementContext context) {
    this.transaction = transaction;
    this.indexes = transaction.indexes();
    this.rules = rules;
    this.target = rules.target();
    this.changes = changes;
    this.context = context;
    this.redefinitions = transaction.redefinitions();
    if (changes.replaces()) {
      indexes.discard(target.path());
    }
    // The table's own indexes cannot be built once it is changing.
    for (UniqueKey key : rules.keys()) {
      if (changes.inserts() || changes.updates(key.key())) {
        uniqueKeys.putIfAbsent(indexOf(key.key()), key);
      }
    }
    boolean checked = transaction.checksForeignKeysOf(target);
    references =
        !checked
            ? List.of()
            : changes.inserts()
                ? rules.references()
                : rules.references().stream().filter(key -> changes.updates(key.key())).toList();
    referrers =
        !checked || !changes.edits()
            ? List.of()
            : rules.referrers().stream()
                .filter(link -> changes.deletes() || changes.updates(link.parentKey()))
                .toList();
    for (TableRules.Reference key : references) {
      if (key.mayBeSelfReference(target) && key.link().get().isSelfReference()) {
        indexOf(key.link().get().parentKey());
      }
    }
    for (ForeignKeyLink link : referrers) {
      if (link.isSelfReference()) {
        indexOf(link.childKey());
      }
    }
    maintained = indexes.beforeChanging(target);
    rewrites =
        checked
                && context.text().dialect().isDefault()
                && rules.references().stream()
                    .anyMatch(
                        key -> key.constraint().attributes().timing() != Timing.NOT_DEFERRABLE)
            ? transaction.writtenRows().map(rows -> rows.of(rules)).orElse(null)
            : null;
  }

  /** The index of one of the table's keys. It has the rows that were recorded so far. */
  @CanIgnoreReturnValue
  public KeyIndex indexOf(KeyExtractor key) {
    return changes.replaces() ? indexes.empty(target, key) : indexes.of(target, key, context);
  }

  /** The positions of the fields that {@link #record} and the CHECKs read. */
  public List<Integer> columnsRead() {
    if (rewrites != null) {
      return rules.encoder().allPositions();
    }
    Stream<KeyExtractor> keys =
        Stream.concat(
            maintained.stream().map(KeyIndex::key),
            references.stream().map(TableRules.Reference::key));
    return Stream.concat(keys.flatMap(key -> key.positions().stream()), rules.checkedColumns())
        .distinct()
        .toList();
  }

  /** Records that a row is inserted, updated or deleted. */
  public void record(@Nullable String @Nullable [] old, @Nullable String @Nullable [] row) {
    for (KeyIndex index : maintained) {
      update(index, old, row);
    }
    if (row != null) {
      references.forEach(reference -> findParent(reference, old, row));
      if (rewrites != null && rewrites.test(old, row)) {
        rules.references().stream()
            .filter(reference -> reference.key().keyOf(row) != null)
            .forEach(reference -> noteChange(reference.constraint()));
      }
    }
    if (old != null) {
      referrers.forEach(link -> findChildren(link, old, row));
    }
  }

  public List<PendingCheck> pendingChecks() {
    return pendingChecks;
  }

  public List<Cascade> cascades() {
    return cascades.isEmpty()
        ? List.of()
        : referrers.stream().map(cascades::get).filter(Objects::nonNull).toList();
  }

  private void update(
      KeyIndex index, @Nullable String @Nullable [] old, @Nullable String @Nullable [] row) {
    String before = index.key().keyOf(old);
    String after = index.key().keyOf(row);
    if (Objects.equals(before, after)) {
      return;
    }
    if (before != null) {
      indexes.add(index, before, -1);
    }
    UniqueKey key = uniqueKeys.get(index);
    if (after != null && indexes.add(index, after, 1) > 1 && key != null) {
      Supplier<Diagnostic> error =
          () -> ConstraintErrors.duplicateKey(target, key.key(), requireNonNull(row));
      if (!changes.edits() && key.constraint().attributes().timing() == Timing.NOT_DEFERRABLE) {
        throw error.get().toException();
      }
      add(
          new PendingCheck(
              key.constraint(),
              List.of(target),
              later -> indexes.of(target, key.key(), later).count(after) > 1,
              error));
    }
  }

  private void findParent(
      TableRules.Reference reference, @Nullable String @Nullable [] old, @Nullable String[] row) {
    String key = reference.key().keyOf(row);
    if (old == null || (key != null && !key.equals(reference.key().keyOf(old)))) {
      noteChange(reference.constraint());
    }
    if (key == null
        && reference.constraint().syntax().matchFull()
        && reference.key().positions().stream().anyMatch(position -> row[position] != null)) {
      boolean deferred = transaction.isDeferred(reference.constraint());
      add(
          new PendingCheck(
              reference.constraint(),
              List.of(target),
              later -> !deferred || isPartlyNull(reference, row, later),
              () -> ConstraintErrors.partlyNull(target, reference.constraint())));
    } else if (key != null && !isDoomed && !key.equals(reference.key().keyOf(old))) {
      ForeignKeyLink link = reference.link().get();
      if (indexes.of(link.parent(), link.parentKey(), context).count(key) == 0) {
        // A parent in another table cannot appear before the statement ends, so one such row is
        // enough.
        boolean certain =
            !link.isSelfReference()
                && !changes.edits()
                && !transaction.isDeferred(link.constraint());
        add(
            new PendingCheck(
                link.constraint(),
                List.of(target, link.parent()),
                later -> certain || isOrphaned(link, key, later),
                () -> ConstraintErrors.missingParent(link, row)));
        isDoomed = certain;
      }
    }
  }

  private void findChildren(
      ForeignKeyLink link, @Nullable String[] old, @Nullable String @Nullable [] row) {
    String key = link.parentKey().keyOf(old);
    if (key == null || key.equals(link.parentKey().keyOf(row))) {
      return;
    }
    ReferentialAction action = row == null ? link.syntax().onDelete() : link.syntax().onUpdate();
    if (action == ReferentialAction.NO_ACTION) {
      noteChange(link.constraint());
    }
    // In the table itself, a later row of this statement may yet come to refer to the key, and is
    // then checked as a child.
    if (indexes.of(link.child(), link.childKey(), context).count(key) == 0) {
      return;
    }
    Supplier<Diagnostic> error = () -> ConstraintErrors.stillReferenced(link, old);
    if (action == ReferentialAction.RESTRICT) {
      pendingChecks.add(
          new PendingCheck(
              link.constraint(),
              List.of(link.child(), target),
              later -> indexes.of(link.child(), link.childKey(), later).count(key) > 0,
              error));
      return;
    } else if (action != ReferentialAction.NO_ACTION) {
      cascades
          .computeIfAbsent(link, unused -> new Cascade(link, new HashMap<>()))
          .parents()
          .put(key, Optional.ofNullable(row));
    }
    if (action == ReferentialAction.NO_ACTION || action == ReferentialAction.SET_DEFAULT) {
      PendingCheck check =
          new PendingCheck(
              link.constraint(),
              List.of(link.child(), target),
              later -> isOrphaned(link, key, later),
              error);
      if (action == ReferentialAction.NO_ACTION) {
        add(check);
      } else {
        pendingChecks.add(check);
      }
    }
  }

  /** Only PostgreSQL refuses DDL for changes that break no key. */
  private void noteChange(NamedConstraint<?> key) {
    if (context.text().dialect().isDefault()) {
      transaction.noteChange(target, key);
    }
  }

  /** Whether a row still has the key of one that broke MATCH FULL. */
  private boolean isPartlyNull(
      TableRules.Reference reference, @Nullable String[] row, StatementContext later) {
    ForeignKeyLink link = current(reference.link().get(), later);
    if (link == null) {
      return false;
    }
    KeyExtractor key =
        KeyExtractor.ofColumns(
            link.child().table(), link.childKey().positions(), /* nullsDistinct= */ false);
    KeyExtractor original =
        KeyExtractor.ofColumns(
            target.table(), reference.key().positions(), /* nullsDistinct= */ false);
    return indexes.of(link.child(), key, later).count(requireNonNull(original.keyOf(row))) > 0;
  }

  /** A foreign key as it is declared now, or null if it has been dropped. */
  private @Nullable ForeignKeyLink current(ForeignKeyLink link, StatementContext later) {
    return transaction.redefinitions() == redefinitions
        ? link
        : link.asDeclaredNow(later).orElse(null);
  }

  private boolean isOrphaned(ForeignKeyLink original, String key, StatementContext later) {
    ForeignKeyLink link = current(original, later);
    return link != null
        && indexes.of(link.parent(), link.parentKey(), later).count(key) == 0
        && indexes.of(link.child(), link.childKey(), later).count(key) > 0;
  }

  /**
   * Leaves a check for the end of the statement or, if its constraint is deferred, of the
   * transaction.
   */
  private void add(PendingCheck check) {
    if (transaction.isDeferred(check.constraint())) {
      transaction.defer(check);
    } else {
      pendingChecks.add(check);
    }
  }
}
