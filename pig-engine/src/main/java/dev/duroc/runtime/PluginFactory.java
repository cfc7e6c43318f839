package dev.duroc.runtime;

import dev.duroc.algebra.FileLocation;
import dev.duroc.algebra.Plugin;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.value.Tuple;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Instantiates the {@link Plugin}s of one execution. Thread-safe. */
public interface PluginFactory extends AutoCloseable {
  /** Prepares a task's thread to run plugins. Must be called on that thread. */
  Instances enter(Task task);

  /** Returns the splits of a loader's input, in order. */
  List<Split.OfLoader> splits(Plugin loader, FileLocation location);

  /**
   * Returns a loader that need produce only the fields that are {@code used}, of the rows that
   * satisfy some predicates. It may be the same loader.
   */
  Plugin pushDown(
      Plugin loader, FileLocation location, IntPredicate used, List<RexNode> predicates);

  /** Returns the warnings that plugins have reported since the last call. */
  List<Diagnostic> takeWarnings();

  @Override
  void close();

  /** The plugin instances of one task. */
  interface Instances extends AutoCloseable {
    /** Returns the task's single instance of a plugin. */
    Object get(Plugin plugin);

    /** Notifies each instance that the task has succeeded. */
    void finish();

    @Override
    void close();
  }

  /** The instance of a loader: a cursor over the task's split. */
  interface Reader {
    boolean next();

    /**
     * Returns a field, in the type that the LOAD declared for it. With no schema, field 0 is the
     * whole row.
     */
    @Nullable Object field(int position);
  }

  /** The instance of an aggregate function. */
  interface Merger {
    /** Combines partial results into one. */
    Tuple merge(List<Tuple> partials);
  }
}
