package dev.duroc.session.store;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import dev.duroc.algebra.Plugin;
import dev.duroc.algebra.Representation;
import dev.duroc.builtin.type.Schema;
import dev.duroc.cluster.Crew;
import dev.duroc.cluster.StorerErrand;
import dev.duroc.cluster.TextErrand;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.engine.Rows;
import dev.duroc.engine.Run;
import dev.duroc.session.run.SessionState;
import dev.duroc.stage.PackedRows;
import dev.duroc.stage.Parting;
import dev.duroc.storage.Dropbox;
import dev.duroc.storage.FilePath;
import dev.duroc.storage.StagedOutput;
import dev.duroc.storage.Storage;
import dev.duroc.udf.RunPlugins;
import dev.duroc.udf.StoreAttempt;
import dev.duroc.udf.StoreJob;
import dev.duroc.udf.Storing;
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
  private final Run run;
  private final int plan;
  private final SessionState session;
  private final Consumer<Diagnostic> warnings;
  private final Storage storage;
  private final OutputSettings files;

  /** A writer of the rows of one {@code plan} of a run. */
  StoreWriter(
      PendingStore store, Run run, int plan, SessionState session, Consumer<Diagnostic> warnings) {
    this.store = store;
    this.run = run;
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
    if (run.workers() instanceof Crew crew) {
      writeParts(output, crew);
    } else {
      try (PartFiles parts = new PartFiles(output, store, files)) {
        // A place that cannot be written to is found now, and not after all the work.
        parts.streamOf(0);
        run.write(plan, store.layout(), parts);
        parts.streamOf(store.partCount() - 1);
      }
    }
    Schema schema = store.relation().bound().schema();
    if (store.options().schema() && schema != null) {
      SchemaFiles.write(
          files.keepsPrefixes() ? schema : schema.withoutPrefixes(),
          store.options().delimiter(),
          output,
          store.target());
    }
    if (files.marksSuccess()) {
      output.createFile(store.target().child("_SUCCESS")).close();
    }
  }

  private void writeParts(StagedOutput output, Crew crew) throws IOException {
    try (StagedOutput attempts = stage()) {
      Dropbox dropbox = attempts.openToOthers(files.extension());
      List<TextErrand.Piece> pieces = new ArrayList<>();
      run.handOver(
          plan,
          store.layout(),
          store.parting(),
          (stage, context) ->
              crew.run(stage, context, new TextErrand(dropbox)).forEach(pieces::addAll));
      Map<Integer, String> parts = new HashMap<>();
      for (TextErrand.Piece piece : pieces) {
        int part = store.parting() == Parting.BY_TASK ? parts.size() : piece.part();
        checkState(parts.put(part, piece.file()) == null, "two tasks wrote one part");
      }
      for (int part = 0; part < Math.max(store.partCount(), parts.size()); part++) {
        String name = store.partName(files.baseName(), part);
        String file = parts.get(part);
        if (file == null) {
          output.createPart(name, files.extension()).close();
        } else {
          output.adoptPart(name, dropbox, file);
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
    if (run.workers() instanceof Crew crew) {
      writeWithStorer(storer, job, crew);
      return;
    }
    try (Rows rows = run.rows(plan);
        RunPlugins plugins = requireNonNull(session.userCode().newPlugins())) {
      Storing.run(
          storer, job, plugins, orders -> orders.carryOut(rows, plugins, StoreAttempt.ONLY));
      plugins.takeWarnings().forEach(warnings);
    }
  }

  private void writeWithStorer(Plugin storer, StoreJob job, Crew crew) {
    try (StagedOutput probe = job.folder() == null ? null : stage()) {
      Dropbox beside = probe == null ? null : probe.openToOthers("");
      ImmutableList<Representation> fields = PackedRows.fieldsOf(run.optimized(plan));
      run.handOver(
          plan,
          null,
          store.parting(),
          (stage, context) ->
              Storing.run(
                  storer,
                  job,
                  requireNonNull(crew.plugins()),
                  orders ->
                      ImmutableSet.copyOf(
                          Iterables.concat(
                              crew.run(
                                  stage, context, new StorerErrand(orders, fields, beside))))));
    }
  }
}
