package dev.duroc.database.constraint;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.duroc.catalog.NamedConstraint;
import dev.duroc.database.store.StatementContext;
import dev.duroc.sqlparser.tree.TableSyntax.Timing;
import dev.duroc.storage.fs.FilePath;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The checks that wait for the commit, and which constraints may put theirs off. Immutable, so a
 * savepoint is just a reference to one.
 *
 * @param unchecked the tables with changes that a deferred foreign key covers, even if none of them
 *     breaks it
 * @param timings what SET CONSTRAINTS has said, by lower-case name; ALL is the empty name
 */
record DeferredChecks(
    @Nullable Node newest, ImmutableSet<Change> unchecked, ImmutableMap<String, Boolean> timings) {
  static final DeferredChecks NONE = new DeferredChecks(null, ImmutableSet.of(), ImmutableMap.of());
  private static final String ALL = "";

  record Node(PendingCheck check, @Nullable Node earlier) {}

  record Change(FilePath table, String constraint, Timing declared) {}

  boolean isDeferred(NamedConstraint<?> constraint) {
    return isDeferred(constraint.name(), constraint.attributes().timing());
  }

  private boolean isDeferred(String constraint, Timing declared) {
    return declared != Timing.NOT_DEFERRABLE
        && timings.getOrDefault(
            constraint.toLowerCase(Locale.ROOT),
            timings.getOrDefault(ALL, declared == Timing.INITIALLY_DEFERRED));
  }

  DeferredChecks with(PendingCheck check) {
    return new DeferredChecks(new Node(check, newest), unchecked, timings);
  }

  DeferredChecks with(Change change) {
    return unchecked.contains(change)
        ? this
        : new DeferredChecks(
            newest, ImmutableSet.<Change>builder().addAll(unchecked).add(change).build(), timings);
  }

  /** Sets the timing of some constraints or, if none is named, of all. */
  DeferredChecks withTiming(List<String> constraints, boolean defers) {
    Map<String, Boolean> changed =
        new HashMap<>(constraints.isEmpty() ? Map.of(ALL, defers) : timings);
    constraints.forEach(name -> changed.put(name.toLowerCase(Locale.ROOT), defers));
    return new DeferredChecks(newest, unchecked, ImmutableMap.copyOf(changed));
  }

  /** Runs all the checks, or those that are no longer deferred, and returns the rest. */
  DeferredChecks afterVerifying(boolean all, StatementContext context) {
    DeferredChecks rest =
        new DeferredChecks(
            null,
            ImmutableSet.copyOf(
                Sets.filter(
                    unchecked,
                    change -> !all && isDeferred(change.constraint(), change.declared()))),
            timings);
    for (PendingCheck check : Lists.reverse(checks().toList())) {
      if (!all && isDeferred(check.constraint())) {
        rest = rest.with(check);
      } else {
        check.verify(context);
      }
    }
    return rest;
  }

  /** The checks, newest first. */
  Stream<PendingCheck> checks() {
    return Stream.iterate(newest, Objects::nonNull, node -> requireNonNull(node).earlier())
        .map(node -> requireNonNull(node).check());
  }
}
