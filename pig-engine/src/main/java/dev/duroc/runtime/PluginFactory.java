package dev.duroc.runtime;

import dev.duroc.algebra.FileLocation;
import dev.duroc.algebra.Plugin;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.value.Tuple;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Gives life to the {@link Plugin}s of one run. Safe to use from several threads. */
public interface PluginFactory extends AutoCloseable {
  /** Readies the thread of a task, which must be the caller's, to run plugins. */
  Instances enter(Task task);

  /** The pieces of a loader's input, in order. */
  List<Split.OfLoader> splits(Plugin loader, FileLocation location);

  /** A loader that need give only the fields that are {@code used}. It may be the same one. */
  Plugin narrow(Plugin loader, FileLocation location, IntPredicate used);

  /** The warnings that plugins have given since the last call. */
  List<Diagnostic> takeWarnings();

  @Override
  void close();

  /** The plugins of one task. */
  interface Instances extends AutoCloseable {
    /** The task's one instance of a plugin. */
    Object get(Plugin plugin);

    /** Tells each instance that the task has gone well. */
    void finish();

    @Override
    void close();
  }

  /** The instance of a loader: a cursor over the task's split. */
  interface Reader {
    boolean next();

    /** A field, as the type that the LOAD gave it; with no schema, field 0 is the whole row. */
    @Nullable Object field(int position);
  }

  /** The instance of an aggregate function. */
  interface Merger {
    /** The partial result that stands for all of these. */
    Tuple merge(List<Tuple> partials);
  }
}
