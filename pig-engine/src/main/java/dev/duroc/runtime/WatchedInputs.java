package dev.duroc.runtime;

import dev.duroc.algebra.Location;
import dev.duroc.storage.InputFile;
import dev.duroc.storage.Inputs;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.IntConsumer;

/** Files that tell {@code watcher} the size of each block that is read from them. */
record WatchedInputs(Inputs files, IntConsumer watcher) implements Inputs {
  @Override
  public List<InputFile> list(Location location) {
    return files.list(location);
  }

  @Override
  public InputStream open(InputFile file, long offset) throws IOException {
    return new FilterInputStream(files.open(file, offset)) {
      @Override
      public int read(byte[] block, int from, int length) throws IOException {
        int count = in.read(block, from, length);
        watcher.accept(Math.max(0, count));
        return count;
      }
    };
  }
}
