package dev.duroc.session.store;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.algebra.Plugin;
import dev.duroc.builtin.type.Schema;
import dev.duroc.cluster.ClusterWorkers;
import dev.duroc.cluster.StorerWriteTask;
import dev.duroc.cluster.TextWriteTask;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.engine.QueryExecution;
import dev.duroc.engine.ResultIterator;
import dev.duroc.session.run.SessionState;
import dev.duroc.stage.OutputPartitioning;
import dev.duroc.stage.pipeline.PackedRowIterator;
import dev.duroc.storage.StagedOutput;
import dev.duroc.storage.Storage;
import dev.duroc.storage.TaskOutputDirectory;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.udf.ExecutionPlugins;
import dev.duroc.udf.store.StoreAttempt;
import dev.duroc.udf.store.StoreFuncRunner;
import dev.duroc.udf.store.StoreJob;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes one STORE: from this process, or from each task of a cluster. */
final class StoreWriter {
  private final PendingStore store;
  private final QueryExecution execution;
  private final int plan;
  private final SessionState session;
  private final Consumer<Diagnostic> warnings;
  private final Storage storage;
  private final OutputSettings files;

  /** A writer of the rows of one {@code plan} of a run. */
  StoreWriter(
      PendingStore store,
      QueryExecution execution,
      int plan,
      SessionState session,
      Consumer<Diagnostic> warnings) {
    this.store = store;
    this.execution = execution;
    this.plan = plan;
    this.session = session;
    this.warnings = warnings;
    this.storage = session.workspace().storage();
    this.files = new OutputSettings(session.settings());
  }

  /** Writes the STORE's folder, which the caller must publish or close. */
  StagedOutput writeFolder() {
    StagedOutput output = stage();
    try {
      if (store.storer() != null) {
        writeWithStorer(output.lend());
      } else {
        writeText(output);
      }
      return output;
    } catch (IOException e) {
      output.close();
      throw output.failure(e);
    } catch (RuntimeException | Error e) {
      output.close();
      throw e;
    }
  }

  private StagedOutput stage() {
    return storage.stage(store.target(), store.options().overwrite());
  }

  private void writeText(StagedOutput output) throws IOException {
    if (execution.workers() instanceof ClusterWorkers workers) {
      writeParts(output, workers);
    } else {
      try (PartFiles parts = new PartFiles(output, store, files)) {
        // A place that cannot be written to is found now, and not after all the work.
        parts.streamOf(0);
        execution.write(plan, store.layout(), parts);
        parts.streamOf(store.partCount() - 1);
      }
    }
    Schema schema = store.relation().bound().schema();
    if (store.options().schema() && schema != null) {
      PigSchemaWriter.write(
          files.keepsPrefixes() ? schema : schema.withoutPrefixes(),
          store.options().delimiter(),
          output,
          store.target());
    }
    if (files.marksSuccess()) {
      output.createFile(store.target().child("_SUCCESS")).close();
    }
  }

  private void writeParts(StagedOutput output, ClusterWorkers workers) throws IOException {
    try (StagedOutput attempts = stage()) {
      TaskOutputDirectory outputDirectory = attempts.openToOthers(files.extension());
      List<TextWriteTask.Piece> pieces = new ArrayList<>();
      execution.handOver(
          plan,
          store.layout(),
          store.partitioning(),
          (stage, context) ->
              workers
                  .run(stage, context, new TextWriteTask(outputDirectory))
                  .forEach(pieces::addAll));
      Map<Integer, String> parts = new HashMap<>();
      for (TextWriteTask.Piece piece : pieces) {
        int part = store.partitioning() == OutputPartitioning.BY_TASK ? parts.size() : piece.part();
        checkState(parts.put(part, piece.file()) == null, "two tasks wrote one part");
      }
      for (int part = 0; part < Math.max(store.partCount(), parts.size()); part++) {
        String name = store.partName(files.baseName(), part);
        String file = parts.get(part);
        if (file == null) {
          output.createPart(name, files.extension()).close();
        } else {
          output.adoptPart(name, outputDirectory, file);
        }
      }
    }
  }

  /** Has the storer write to its own location, or else to {@code folder}. */
  void writeWithStorer(@Nullable FilePath folder) {
    Plugin storer = requireNonNull(store.storer());
    StoreJob job =
        new StoreJob(
            folder,
            store.relation().endsInReducer(),
            store.partCount(),
            store.relation().hasSchema());
    if (execution.workers() instanceof ClusterWorkers workers) {
      writeWithStorer(storer, job, workers);
      return;
    }
    try (ResultIterator rows = execution.rows(plan);
        ExecutionPlugins plugins = requireNonNull(session.userCode().newPlugins())) {
      StoreFuncRunner.run(
          storer,
          job,
          plugins.backEnd(),
          orders -> orders.carryOut(rows, plugins.backEnd(), StoreAttempt.ONLY));
      plugins.takeWarnings().forEach(warnings);
    }
  }

  private void writeWithStorer(Plugin storer, StoreJob job, ClusterWorkers workers) {
    try (StagedOutput probe = job.folder() == null ? null : stage()) {
      TaskOutputDirectory beside = probe == null ? null : probe.openToOthers("");
      ImmutableList<PhysicalType> fields = PackedRowIterator.fieldsOf(execution.optimized(plan));
      execution.handOver(
          plan,
          null,
          store.partitioning(),
          (stage, context) ->
              StoreFuncRunner.run(
                  storer,
                  job,
                  requireNonNull(workers.plugins()).backEnd(),
                  orders ->
                      ImmutableSet.copyOf(
                          Iterables.concat(
                              workers.run(
                                  stage, context, new StorerWriteTask(orders, fields, beside))))));
    }
  }
}
