package dev.duroc.udf;

import dev.duroc.builtin.type.Kind;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;

/**
 * Counts what users' code warns of, to give one warning for each place. Safe for several threads.
 */
public final class Warnings implements Serializable {
  private static final long serialVersionUID = 1;

  private record Topic(Span span, String subject, String singular, String plural)
      implements Serializable {}

  private record Tally(long count, String example) implements Serializable {}

  private final LinkedHashMap<Topic, Tally> tallies = new LinkedHashMap<>();

  /** A function or a loader has called {@code warn}. */
  void add(Recipe function, String message) {
    add(function.span(), function.label(), message);
  }

  /** Other code has called {@code warn}, of which Pig passes on only the kind. */
  void add(String className, String kind) {
    add(Span.NOWHERE, className, kind);
  }

  private void add(Span span, String name, String message) {
    count(new Topic(span, "`" + name + "` gave %d %s", "warning", "warnings"), message);
  }

  /** A loader's value did not fit the type of its field. */
  void addBadValue(Recipe loader, String field, Kind kind, String example) {
    String subject = "%d %s of `" + field + "` did not fit the type " + kind + " and became null";
    count(new Topic(loader.span(), subject, "value", "values"), example);
  }

  /** Takes in those of a task that ran elsewhere. */
  public void addAll(Warnings others) {
    others.tallies.forEach(this::count);
  }

  private void count(Topic topic, String example) {
    count(topic, new Tally(1, example));
  }

  private synchronized void count(Topic topic, Tally tally) {
    tallies.merge(topic, tally, (old, more) -> new Tally(old.count + more.count, old.example));
  }

  synchronized List<Diagnostic> take() {
    List<Diagnostic> warnings = new ArrayList<>();
    tallies.forEach(
        (topic, tally) ->
            warnings.add(
                Diagnostic.warning(
                        topic.subject.formatted(
                            tally.count, tally.count == 1 ? topic.singular : topic.plural))
                    .at(topic.span)
                    .because(
                        (tally.count == 1 ? "" : "among them: ") + Failures.line(tally.example))));
    tallies.clear();
    return warnings;
  }
}
