package dev.duroc.runtime;

import dev.duroc.algebra.FileLocation;
import dev.duroc.storage.fs.InputFile;
import dev.duroc.storage.fs.InputFiles;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.IntConsumer;

/** Wraps input files to report the size of each block read to {@code listener}. */
record CountingInputs(InputFiles files, IntConsumer listener) implements InputFiles {
  @Override
  public List<InputFile> list(FileLocation location) {
    return files.list(location);
  }

  @Override
  public InputStream open(InputFile file, long offset) throws IOException {
    return new FilterInputStream(files.open(file, offset)) {
      @Override
      public int read(byte[] block, int from, int length) throws IOException {
        int count = in.read(block, from, length);
        listener.accept(Math.max(0, count));
        return count;
      }
    };
  }
}
