package dev.duroc.session.store;

import dev.duroc.stage.pipeline.StageOutput;
import dev.duroc.storage.StagedOutput;
import java.io.IOException;
import java.io.OutputStream;

/** The numbered part files of one STORE, which are written in order. */
final class PartFiles implements StageOutput.Parts, AutoCloseable {
  private final StagedOutput output;
  private final PendingStore store;
  private final OutputSettings settings;
  private OutputStream current = OutputStream.nullOutputStream();
  private int opened;

  PartFiles(StagedOutput output, PendingStore store, OutputSettings settings) {
    this.settings = settings;
    this.output = output;
    this.store = store;
  }

  /** Returns the stream for a part. Skipped parts are left as empty files. */
  @Override
  public OutputStream streamOf(int part) throws IOException {
    while (opened <= part) {
      current.close();
      current =
          output.createPart(store.partName(settings.baseName(), opened++), settings.extension());
    }
    return current;
  }

  @Override
  public void close() throws IOException {
    current.close();
  }
}
