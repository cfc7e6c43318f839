package dev.duroc.translate.pig.expression;

import com.google.common.collect.Maps;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Decides which guards one translation of a query writes, and records the answers that it gave. */
public final class Guards {
  private final Predicate<Guard> kept;
  private final boolean keepsForOwnNulls;
  private final Map<Guard, Boolean> answers = new LinkedHashMap<>();
  private final Set<Guard> forOwnNulls = new HashSet<>();
  private final Set<String> expectedNulls = new HashSet<>();

  private Guards(Predicate<Guard> kept, boolean keepsForOwnNulls) {
    this.kept = kept;
    this.keepsForOwnNulls = keepsForOwnNulls;
  }

  public static Guards keeping(Predicate<Guard> kept) {
    return new Guards(kept, false);
  }

  /**
   * The guards that any data may need: against the NULLs that the query itself makes or expects,
   * the {@code .0} of a whole number, and the hours of an interval.
   */
  public static Guards forOwnNulls() {
    return new Guards(Set.of(Guard.WHOLE_NUMBERS, Guard.PARTS_OF_DAYS)::contains, true);
  }

  /** Whether to write a guard. Ask only where the answer changes the script. */
  public boolean needs(Guard guard) {
    boolean needed = keeps(guard);
    answers.merge(guard, needed, Boolean::logicalAnd);
    return needed;
  }

  /** Like {@link #needs}, for a place where the answer does not affect the rows. */
  public boolean keeps(Guard guard) {
    return kept.test(guard)
        || (keepsForOwnNulls
            && (forOwnNulls.contains(guard)
                || (guard.kind() == Guard.Kind.NULLS
                    && expectedNulls.contains(guard.subject().replaceFirst(".*\\.", "")))));
  }

  /**
   * Records that the rows depend on the absence of a guard that is not {@linkplain #keeps kept}.
   */
  public void assume(Guard omitted) {
    answers.put(omitted, false);
  }

  /** Records that the query makes NULLs in a column, as an outer join does. */
  public void addOwnNulls(String column) {
    forOwnNulls.add(Guard.nulls(column));
  }

  /** Records that a column of this name is likely to have NULLs, in whichever table it is. */
  public void expectNulls(String column) {
    expectedNulls.add(column);
    addOwnNulls(column);
  }

  public boolean hasOwnNulls(String column) {
    return forOwnNulls.contains(Guard.nulls(column));
  }

  /** The guards that were asked for and written, in order. */
  public List<Guard> written() {
    return List.copyOf(Maps.filterValues(answers, Boolean.TRUE::equals).keySet());
  }

  /** The guards that were asked for and left out, in order. */
  public List<Guard> omitted() {
    return List.copyOf(Maps.filterValues(answers, Boolean.FALSE::equals).keySet());
  }
}
