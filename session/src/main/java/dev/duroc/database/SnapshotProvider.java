package dev.duroc.database;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import dev.duroc.algebra.Dataset;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileLocation;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.FileScans;
import dev.duroc.catalog.PlanDependencies.Dependency;
import dev.duroc.database.store.TableStore;
import dev.duroc.database.store.TableStores;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.table.Snapshot;
import dev.duroc.storage.table.SnapshotInputFiles;
import dev.duroc.storage.transaction.FileOverlay;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * Gives each query the tables as of one moment, and checks that it was planned with the definitions
 * of that same moment.
 *
 * <p>Above READ COMMITTED a transaction keeps what it has read. It can go on to another table, or
 * start to write, only if none of that has changed, so all that it sees is still of one moment.
 */
final class SnapshotProvider {
  private final TableStores stores;

  /** The definitions that the statement has looked up. */
  private final Set<Dependency> lookups = new HashSet<>();

  private boolean hasStarted;
  private boolean isStale;

  private @Nullable Snapshot retained;
  private final Set<Dependency> retainedDefinitions = new HashSet<>();

  SnapshotProvider(TableStores stores) {
    this.stores = stores;
  }

  /** Starts a statement, which sees the latest commit. */
  void reset() {
    stores
        .all()
        .forEach(
            store -> {
              store.committed().expire();
              store.catalog().dependencies().takeLookups();
            });
    lookups.clear();
    hasStarted = false;
    isStale = false;
  }

  boolean wasPlannedDuringCommit() {
    return isStale
        || (!hasStarted
            && stores
                .persistent()
                .filter(store -> !store.isWriting() && store.committed().mayHaveChanged())
                .isPresent());
  }

  /** Opens the inputs of some plans. If {@code repeatable}, later plans will see the same rows. */
  QueryInputs open(List<RelNode> plans, boolean repeatable) {
    TableStore temporary = stores.temporary().orElse(null);
    Map<Boolean, List<FileScan>> scans =
        plans.stream()
            .flatMap(plan -> FileScans.in(plan).stream())
            .collect(
                Collectors.partitioningBy(
                    scan ->
                        temporary != null
                            && FilePath.of(scan.location().base()).equals(temporary.root())));
    if (temporary != null) {
      requireCurrent(temporary, requireNonNull(scans.get(true)));
    }
    Snapshot snapshot = take(requireNonNull(scans.get(false)), repeatable);
    hasStarted = true;
    try {
      return temporary == null
          ? new QueryInputs(snapshot, null, null)
          : new QueryInputs(
              snapshot,
              temporary.root(),
              Snapshot.ofOwn(
                  temporary.disk(), temporary.overlay(), scopeOf(requireNonNull(scans.get(true)))));
    } catch (RuntimeException e) {
      snapshot.close();
      throw e;
    }
  }

  /**
   * Fails if the transaction, which has just taken the lock, has read something that has changed
   * since.
   */
  void requireUnchanged() {
    if (retained != null) {
      try (Snapshot now =
          Snapshot.ofOwn(
              stores.disk(), FileOverlay.EMPTY, new Snapshot.Scope(retained.folders(), Set.of()))) {
        if (!retained.isPartOf(now)
            || !retainedDefinitions.stream().allMatch(Dependency::isCurrent)) {
          throw changedSinceRead();
        }
      }
      release();
    }
  }

  /** Ends a transaction. */
  void release() {
    if (retained != null) {
      retained.close();
    }
    retained = null;
    retainedDefinitions.clear();
  }

  private Snapshot take(List<FileScan> scans, boolean repeatable) {
    TableStore store = stores.persistent().orElse(null);
    Snapshot.Scope scope = scopeOf(scans);
    if (store != null && store.isWriting()) {
      requireCurrent(store, scans);
      return Snapshot.ofOwn(stores.disk(), store.overlay(), scope);
    } else if (store == null
        || (scope.paths().stream().noneMatch(path -> path.startsWith(store.root()))
            && dependenciesOf(store, scans).isEmpty())) {
      return Snapshot.ofOwn(stores.disk(), FileOverlay.EMPTY, scope);
    }
    Snapshot snapshot =
        Snapshot.ofCommitted(
            stores.disk(),
            store.committed()::read,
            retained == null
                ? scope
                : new Snapshot.Scope(
                    Sets.union(scope.paths(), retained.folders()), scope.located()));
    try {
      store.committed().use(snapshot.overlay());
      lookups.addAll(store.catalog().dependencies().takeLookups());
      store
          .catalog()
          .withCachedListing(
              () -> {
                isStale = !lookups.stream().allMatch(Dependency::isCurrent);
                if (isStale) {
                  throw Diagnostic.error(
                          ErrorCode.SERIALIZATION_FAILURE,
                          "a definition changed while the statement was being planned")
                      .fix("run it again")
                      .toException();
                }
                requireCurrent(store, scans);
                return true;
              });
      return repeatable
          ? retain(snapshot, Sets.union(lookups, dependenciesOf(store, scans)))
          : snapshot.share();
    } finally {
      snapshot.close();
    }
  }

  /**
   * Returns the transaction's snapshot, which a later one replaces if it has more tables and agrees
   * on the rest.
   */
  private Snapshot retain(Snapshot latest, Set<Dependency> definitions) {
    boolean grows = retained == null || !retained.folders().containsAll(latest.folders());
    boolean agrees = retained == null || retained.isPartOf(latest);
    if ((grows && !agrees) || !retainedDefinitions.stream().allMatch(Dependency::isCurrent)) {
      throw changedSinceRead();
    }
    if (agrees) {
      if (retained != null) {
        retained.close();
      }
      retained = latest.share();
    }
    retainedDefinitions.addAll(definitions);
    return requireNonNull(retained).share();
  }

  /**
   * Fails if a scan, which an alias may have kept for long, is of a table whose columns have
   * changed.
   */
  private static void requireCurrent(TableStore store, List<FileScan> scans) {
    for (Dependency table : dependenciesOf(store, scans)) {
      if (!table.isCurrent()) {
        throw Diagnostic.error(
                ErrorCode.BUSY, "`" + table.name() + "` changed after the query was planned")
            .because("its columns are no longer those that the query was planned with")
            .fix("run this again, with the definition of any alias that reads the table")
            .toException();
      }
    }
  }

  private Snapshot.Scope scopeOf(List<FileScan> scans) {
    Set<FilePath> paths = new HashSet<>();
    Set<FileLocation> located = new HashSet<>();
    for (FileScan scan : scans) {
      // A loader that opens its own files sees them as they are stored.
      if (!(scan.format() instanceof FileFormat.Loader loader
          && loader.singleFileFormat() == null)) {
        SnapshotInputFiles.pathOf(scan.location()).ifPresent(paths::add);
      }
      // A dataset lists only the partitions that a query reads.
      if (!(scan.format() instanceof Dataset)
          && stores.catalog().dependencies().of(scan).filter(Dependency::located).isPresent()) {
        located.add(scan.location());
      }
    }
    return new Snapshot.Scope(paths, located);
  }

  private static Set<Dependency> dependenciesOf(TableStore store, List<FileScan> scans) {
    return scans.stream()
        .flatMap(scan -> store.catalog().dependencies().of(scan).stream())
        .collect(toSet());
  }

  private static DurocException changedSinceRead() {
    return Diagnostic.error(ErrorCode.SERIALIZATION_FAILURE, "the transaction cannot be serialised")
        .because("another has changed a table that this one has read")
        .fix("roll it back and run it again, or start it with LOCK TABLE")
        .toException();
  }
}
