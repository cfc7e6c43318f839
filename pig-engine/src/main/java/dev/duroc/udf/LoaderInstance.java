package dev.duroc.udf;

import static java.util.Objects.requireNonNullElse;

import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.runtime.Plugins;
import dev.duroc.runtime.Split;
import dev.duroc.runtime.Task;
import dev.duroc.storage.InputFile;
import dev.duroc.storage.Storage;
import dev.duroc.value.Tuple;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader;
import org.apache.pig.LoadFunc;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.PigSplit;
import org.jspecify.annotations.Nullable;

/** A LoadFunc reading the splits of one task, one after another. */
final class LoaderInstance implements Site.Instance, Plugins.Reader {
  private final LoadSite site;
  private final Task task;
  private final Warnings warnings;
  private final LoadFunc loader;
  private final Object lock;
  private final Caster caster;
  private final FromPig values;
  private final TaskAttemptContext attempt;
  private final InputFormat<?, ?> format;
  private final PigSplit splits;
  private final Piece piece;
  private final Storage storage;
  private int opened;
  private @Nullable RecordReader<?, ?> reader;
  private List<?> fields = List.of();

  LoaderInstance(LoadSite site, TaskPlugins plugins) throws IOException {
    this.site = site;
    this.task = plugins.task();
    this.warnings = plugins.run().warnings();
    this.values = new FromPig(task);
    storage = plugins.run().front().hosting().storage();
    piece = (Piece) ((Split.OfLoader) task.split()).piece();
    loader = Loaders.make(plugins.run().front(), site.recipe());
    lock = requireNonNullElse(SharedState.lockFor(loader, plugins.configuration()), this);
    Job job = Loaders.newJob(plugins.configuration(), site.recipe(), site.declared());
    piece.settings().forEach(job.getConfiguration()::set);
    loader.setLocation(piece.location(), job);
    attempt = RunPlugins.attempt(job.getConfiguration());
    format = loader.getInputFormat();
    caster = new Caster(site.recipe(), loader.getLoadCaster(), task);
    splits =
        new PigSplit(piece.splits(job.getConfiguration()), 0, new ArrayList<>(), piece.index());
    splits.setConf(job.getConfiguration());
    task.readsFrom(this::describeRow);
    ThreadState.divertWarnings(this::warn);
  }

  @Override
  public boolean next() {
    task.checkCancelled();
    try {
      synchronized (lock) {
        org.apache.pig.data.Tuple row = reader == null ? null : loader.getNext();
        while (row == null && openNext()) {
          row = loader.getNext();
        }
        fields = row == null ? List.of() : row.getAll();
        return row != null;
      }
    } catch (Exception | LinkageError | AssertionError e) {
      requireUnchanged();
      throw Failures.of(site.recipe(), e, fileName());
    }
  }

  private @Nullable String fileName() {
    return splits.getWrappedSplit() instanceof FileSplit file ? file.getPath().getName() : null;
  }

  /** Something that was read, after the name of its file. A loader does not tell its line. */
  private String inFile(Object read) {
    String file = fileName();
    return (file == null ? "" : file + " ") + Failures.show(read);
  }

  /** Pig passes on only the kind of a warning, so the line that caused it says more. */
  private void warn(String className, String kind) {
    if (className.equals(loader.getClass().getName())) {
      Object line = reader instanceof LineRecordReader lines ? lines.getCurrentValue() : null;
      warnings.add(site.recipe(), inFile(line == null ? kind : line.toString()));
    } else {
      warnings.add(className, kind);
    }
  }

  private Optional<String> describeRow() {
    return fields.isEmpty()
        ? Optional.empty()
        : Optional.of(
            inFile(new Tuple(fields.stream().map(field -> Objects.toString(field, "")).toArray())));
  }

  private boolean openNext() throws IOException, InterruptedException {
    closeReader();
    if (opened == splits.getNumPaths()) {
      return false;
    }
    splits.setCurrentIdx(opened++);
    reader = format.createRecordReader(splits.getWrappedSplit(), attempt);
    reader.initialize(splits.getWrappedSplit(), attempt);
    requireUnchanged();
    loader.prepareToRead(reader, splits);
    return true;
  }

  @Override
  public @Nullable Object field(int position) {
    Schema schema = site.schema();
    try {
      if (schema == null) {
        return new Tuple(fields.stream().map(values::any).toArray());
      }
      int place = site.placeOf(position);
      Object value = place < fields.size() ? values.any(fields.get(place)) : null;
      Field field = schema.get(position);
      Object cast = caster.to(field.type(), value);
      if (cast == null && value != null && !value.toString().isBlank()) {
        String name = requireNonNullElse(field.name(), "$" + position);
        warnings.addBadValue(site.recipe(), name, field.type().kind(), inFile(value));
      }
      return cast;
    } catch (FromPig.Mismatch e) {
      throw Diagnostic.error(
              ErrorCode.TYPE_MISMATCH, "`" + site.recipe() + "` returned " + e.getMessage())
          .at(site.recipe().span())
          .toException();
    }
  }

  private void closeReader() throws IOException {
    RecordReader<?, ?> open = reader;
    reader = null;
    if (open != null) {
      open.close();
      requireUnchanged();
    }
  }

  /** The loader opens its files by itself, so they are checked before and after each split. */
  private void requireUnchanged() {
    InputFile file = piece.files().get(opened - 1);
    if (file != null) {
      storage.requireUnchanged(file);
    }
  }

  @Override
  public void close() {
    try {
      closeReader();
    } catch (IOException | RuntimeException e) {
      throw Failures.of(site.recipe(), e, null);
    }
  }
}
