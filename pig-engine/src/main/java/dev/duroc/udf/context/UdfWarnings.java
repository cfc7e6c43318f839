package dev.duroc.udf.context;

import dev.duroc.builtin.type.TypeKind;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.udf.spec.UdfErrors;
import dev.duroc.udf.spec.UdfSpec;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;

/** Counts the warnings of user code, to report one warning for each call site. Thread-safe. */
public final class UdfWarnings implements Serializable {
  private static final long serialVersionUID = 1;

  private record WarningKey(Span span, String subject, String singular, String plural)
      implements Serializable {}

  private record Tally(long count, String example) implements Serializable {}

  private final LinkedHashMap<WarningKey, Tally> tallies = new LinkedHashMap<>();

  /** Records a call of {@code warn} by a function or a loader. */
  public void add(UdfSpec function, String message) {
    add(function.span(), function.label(), message);
  }

  /** Records a call of {@code warn} by other code, for which Pig passes on only the kind. */
  public void add(String className, String kind) {
    add(Span.NOWHERE, className, kind);
  }

  private void add(Span span, String name, String message) {
    count(new WarningKey(span, "`" + name + "` gave %d %s", "warning", "warnings"), message);
  }

  /** Records a loaded value that could not be cast to the type of its field. */
  public void addBadValue(UdfSpec loader, String field, TypeKind kind, String example) {
    String subject = "%d %s of `" + field + "` did not fit the type " + kind + " and became null";
    count(new WarningKey(loader.span(), subject, "value", "values"), example);
  }

  /** Merges in the warnings of a task that ran remotely. */
  public void addAll(UdfWarnings others) {
    others.tallies.forEach(this::count);
  }

  private void count(WarningKey key, String example) {
    count(key, new Tally(1, example));
  }

  private synchronized void count(WarningKey key, Tally tally) {
    tallies.merge(key, tally, (old, more) -> new Tally(old.count + more.count, old.example));
  }

  public synchronized List<Diagnostic> take() {
    List<Diagnostic> warnings = new ArrayList<>();
    tallies.forEach(
        (key, tally) ->
            warnings.add(
                Diagnostic.warning(
                        key.subject.formatted(
                            tally.count, tally.count == 1 ? key.singular : key.plural))
                    .at(key.span)
                    .because(
                        (tally.count == 1 ? "" : "among them: ") + UdfErrors.line(tally.example))));
    tallies.clear();
    return warnings;
  }
}
