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

/**
 * Counts what users' code warns of, to give one warning for each place. Safe for several threads.
 */
public final class UdfWarnings implements Serializable {
  private static final long serialVersionUID = 1;

  private record Topic(Span span, String subject, String singular, String plural)
      implements Serializable {}

  private record Tally(long count, String example) implements Serializable {}

  private final LinkedHashMap<Topic, Tally> tallies = new LinkedHashMap<>();

  /** A function or a loader has called {@code warn}. */
  public void add(UdfSpec function, String message) {
    add(function.span(), function.label(), message);
  }

  /** Other code has called {@code warn}, of which Pig passes on only the kind. */
  public void add(String className, String kind) {
    add(Span.NOWHERE, className, kind);
  }

  private void add(Span span, String name, String message) {
    count(new Topic(span, "`" + name + "` gave %d %s", "warning", "warnings"), message);
  }

  /** A loader's value did not fit the type of its field. */
  public void addBadValue(UdfSpec loader, String field, TypeKind kind, String example) {
    String subject = "%d %s of `" + field + "` did not fit the type " + kind + " and became null";
    count(new Topic(loader.span(), subject, "value", "values"), example);
  }

  /** Takes in those of a task that ran elsewhere. */
  public void addAll(UdfWarnings others) {
    others.tallies.forEach(this::count);
  }

  private void count(Topic topic, String example) {
    count(topic, new Tally(1, example));
  }

  private synchronized void count(Topic topic, Tally tally) {
    tallies.merge(topic, tally, (old, more) -> new Tally(old.count + more.count, old.example));
  }

  public synchronized List<Diagnostic> take() {
    List<Diagnostic> warnings = new ArrayList<>();
    tallies.forEach(
        (topic, tally) ->
            warnings.add(
                Diagnostic.warning(
                        topic.subject.formatted(
                            tally.count, tally.count == 1 ? topic.singular : topic.plural))
                    .at(topic.span)
                    .because(
                        (tally.count == 1 ? "" : "among them: ") + UdfErrors.line(tally.example))));
    tallies.clear();
    return warnings;
  }
}
