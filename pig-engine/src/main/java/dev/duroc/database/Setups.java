package dev.duroc.database;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.storage.FilePath;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The tables that one run of a script has had a CREATE TABLE for. Such a script sets them up, and
 * what it adds to them is noted, so that another run does not add it again.
 */
public final class Setups {
  /** What the script has to do with one table. */
  static final class Setup {
    private final Source script;
    private final List<String> maker;
    private final Multiset<String> addedBefore;

    private Setup(Source script, List<String> maker, List<String> addedBefore) {
      this.script = script;
      this.maker = maker;
      this.addedBefore = HashMultiset.create(addedBefore);
    }

    /** The marks of the script if this run made the table anew, and otherwise none. */
    List<String> maker() {
      return maker;
    }

    boolean mayRepeat() {
      return !addedBefore.isEmpty();
    }

    /** Whether an earlier run added this, more often than this run has tried to. */
    boolean repeats(String mark) {
      return addedBefore.remove(mark);
    }

    /** A script that deletes rows before it adds any sees to its own reruns. */
    void forgetEarlierRuns() {
      addedBefore.clear();
    }
  }

  private final Map<FilePath, Setup> tables = new HashMap<>();
  private final Map<Source, List<String>> marks = new HashMap<>();

  Optional<Setup> of(Place place) {
    return Optional.ofNullable(tables.get(place.path()));
  }

  List<String> marksOf(Step step) {
    return marks.computeIfAbsent(step.text().source(), ScriptNote::marksOf);
  }

  /** Whether a CREATE may be one that is being run again: not on its own, nor twice in a script. */
  @SuppressWarnings("ReferenceEquality") // Each `run` of a file reads it into a source of its own.
  boolean mayBeRerun(Place place, Step step) {
    Span statement = step.text();
    String script = statement.source().text();
    boolean alone =
        script.substring(0, statement.start()).isBlank()
            && script.substring(statement.end()).replace(';', ' ').isBlank();
    return !alone && of(place).filter(setup -> setup.script == statement.source()).isEmpty();
  }

  void made(Place place, Step step) {
    tables.put(place.path(), new Setup(step.text().source(), marksOf(step), List.of()));
  }

  void found(Place place, ScriptNote note, Step step) {
    tables.putIfAbsent(place.path(), new Setup(step.text().source(), List.of(), note.added()));
  }

  void dropped(Place place) {
    tables.remove(place.path());
  }
}
