package dev.duroc.session.store;

import dev.duroc.algebra.FileLocation;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Exceptions;
import dev.duroc.latin.AliasPlan;
import dev.duroc.latin.StatementAction;
import dev.duroc.session.run.PlanRunner;
import dev.duroc.session.run.SessionState;
import dev.duroc.session.workspace.Settings;
import dev.duroc.session.workspace.Workspace;
import dev.duroc.storage.StagedOutput;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FileEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The STOREs that a script has reached. They run together, so that they share the work they have in
 * common. One that fails is reported, and stops only those that read its output.
 */
public final class StoreBatch {
  private final Workspace workspace;
  private final Storage storage;
  private final Settings settings;
  private final PlanRunner runner;
  private final SessionState session;
  private final Consumer<DurocException> reporter;
  private final List<PendingStore> pending = new ArrayList<>();

  /** Those of the latest flush that failed. */
  private final List<PendingStore> lost = new ArrayList<>();

  private int finished;
  private int failed;

  private record Written(PendingStore store, StagedOutput output) {}

  public StoreBatch(SessionState session, PlanRunner runner, Consumer<DurocException> reporter) {
    this.workspace = session.workspace();
    this.storage = session.workspace().storage();
    this.settings = session.settings();
    this.runner = runner;
    this.session = session;
    this.reporter = reporter;
  }

  /** Queues a STORE. Its output is checked now, before anything has run. */
  public void add(StatementAction.Store action) {
    FileLocation output = action.location();
    try {
      PendingStore store = PendingStore.of(action, storage, settings);
      if (!store.writesFolder()) {
        pending.add(store);
        return;
      }
      FileEntry existing = storage.find(store.target()).orElse(null);
      if (existing != null && !store.options().overwrite()) {
        throw StoreErrors.outputExists(output);
      } else if (existing != null) {
        workspace.checkMayDelete(existing);
      }
      for (PendingStore earlier : pending) {
        if (earlier.target().startsWith(store.target())) {
          throw StoreErrors.storedTwice(output, earlier.output());
        }
      }
      pending.add(store);
    } catch (DurocException e) {
      throw e.orAt(output.span());
    }
  }

  public List<AliasPlan> waitingRelations() {
    return pending.stream().map(PendingStore::relation).toList();
  }

  public int finished() {
    return finished;
  }

  public int failed() {
    return failed;
  }

  /** Runs all that is queued, in as few passes as the STOREs that read each other allow. */
  public void flush() {
    List<PendingStore> waiting = new ArrayList<>(pending);
    pending.clear();
    lost.clear();
    while (!waiting.isEmpty()) {
      List<PendingStore> ready = new ArrayList<>();
      List<PendingStore> later = new ArrayList<>();
      for (PendingStore store : waiting) {
        Optional<PendingStore> lostInput = lost.stream().filter(store::reads).findFirst();
        if (lostInput.isPresent()) {
          fail(store, StoreErrors.inputNotStored(store.output(), lostInput.get().output()));
        } else {
          boolean blocked = Stream.concat(ready.stream(), later.stream()).anyMatch(store::reads);
          (blocked ? later : ready).add(store);
        }
      }
      if (!ready.isEmpty()) {
        runTogether(ready);
      }
      waiting = later;
    }
  }

  /** Nothing is published until all is written, so no scan of a pass sees an output of it. */
  private void runTogether(List<PendingStore> stores) {
    List<Written> written = new ArrayList<>();
    try {
      runner.withRun(
          stores.stream().map(PendingStore::plan).toList(),
          execution -> {
            for (int i = 0; i < stores.size(); i++) {
              PendingStore store = stores.get(i);
              StoreWriter writer = new StoreWriter(store, execution, i, session, runner::warn);
              if (store.writesFolder()) {
                attempt(store, () -> written.add(new Written(store, writer.writeFolder())));
              } else {
                attempt(
                    store,
                    () -> {
                      writer.writeWithStorer(null);
                      finished++;
                    });
              }
            }
          });
      written.forEach(each -> attempt(each.store(), () -> publish(each.output())));
    } finally {
      written.forEach(each -> each.output().close());
    }
  }

  private void publish(StagedOutput output) {
    try {
      output.publish();
      finished++;
    } catch (IOException e) {
      throw output.failure(e);
    }
  }

  private void attempt(PendingStore store, Runnable step) {
    try {
      runner.checkNotCancelled();
      step.run();
    } catch (RuntimeException | Error e) {
      runner.checkNotCancelled();
      DurocException failure = Exceptions.explain(e);
      fail(store, failure.getCause() == null ? failure.orAt(store.output().span()) : failure);
    }
  }

  private void fail(PendingStore store, DurocException failure) {
    lost.add(store);
    failed++;
    if (settings.stopOnFailure()) {
      throw failure;
    }
    reporter.accept(failure);
  }
}
