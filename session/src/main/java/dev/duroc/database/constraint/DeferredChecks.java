package dev.duroc.database.constraint;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.duroc.catalog.NamedConstraint;
import dev.duroc.database.store.StatementContext;
import dev.duroc.sqlparser.tree.TableSyntax.Timing;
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
 * @param timings what SET CONSTRAINTS has said, by lower-case name; ALL is the empty name
 */
record DeferredChecks(@Nullable Node newest, ImmutableMap<String, Boolean> timings) {
  static final DeferredChecks NONE = new DeferredChecks(null, ImmutableMap.of());
  private static final String ALL = "";

  record Node(PendingCheck check, @Nullable Node earlier) {}

  boolean isDeferred(NamedConstraint<?> constraint) {
    Timing declared = constraint.attributes().timing();
    return declared != Timing.NOT_DEFERRABLE
        && timings.getOrDefault(
            constraint.name().toLowerCase(Locale.ROOT),
            timings.getOrDefault(ALL, declared == Timing.INITIALLY_DEFERRED));
  }

  DeferredChecks with(PendingCheck check) {
    return new DeferredChecks(new Node(check, newest), timings);
  }

  /** Sets the timing of some constraints or, if none is named, of all. */
  DeferredChecks withTiming(List<String> constraints, boolean defers) {
    Map<String, Boolean> changed =
        new HashMap<>(constraints.isEmpty() ? Map.of(ALL, defers) : timings);
    constraints.forEach(name -> changed.put(name.toLowerCase(Locale.ROOT), defers));
    return new DeferredChecks(newest, ImmutableMap.copyOf(changed));
  }

  /** Runs all the checks, or those that are no longer deferred, and returns the rest. */
  DeferredChecks afterVerifying(boolean all, StatementContext context) {
    DeferredChecks rest = new DeferredChecks(null, timings);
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
