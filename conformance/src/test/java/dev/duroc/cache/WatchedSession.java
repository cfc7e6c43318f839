package dev.duroc.cache;

import com.google.common.reflect.Reflection;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.algebra.FileVersion;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Source;
import dev.duroc.session.ScriptExecution;
import dev.duroc.session.Session;
import dev.duroc.session.result.CellText;
import dev.duroc.session.result.Result;
import dev.duroc.session.result.RowsResult;
import dev.duroc.session.workspace.HostProcess;
import dev.duroc.session.workspace.SessionOptions;
import dev.duroc.session.workspace.TrustLevel;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.FileStore;
import dev.duroc.storage.local.LocalFileStore;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/**
 * A session that counts the bytes that it reads from files, and whose right to read them can be
 * withdrawn.
 */
final class WatchedSession implements AutoCloseable {
  private final Session session;
  private final UnaryOperator<FileVersion> versions;
  private final AtomicLong bytesRead = new AtomicLong();
  volatile boolean mayRead = true;

  WatchedSession(Path data, boolean caches) {
    this(data, caches, UnaryOperator.identity());
  }

  /** The session sees each file's version through {@code versions}. */
  WatchedSession(Path data, boolean caches, UnaryOperator<FileVersion> versions) {
    this.versions = versions;
    session =
        Session.open(
            SessionOptions.of(
                new HostProcess(data, Map.of(), System.err), data.toString(), TrustLevel.FULL),
            this::watch);
    session.setCaches(caches);
  }

  /** Waits until the files of a folder are old enough to be cached. */
  static void settle(Path folder) throws IOException {
    LocalFileStore disk = new LocalFileStore();
    while (!disk.children(FilePath.of(folder)).stream()
        .allMatch(file -> file.version().isSettled())) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
    }
  }

  /** Returns a script's rows and warnings, and its error if it fails. */
  @CanIgnoreReturnValue
  List<String> run(String script) {
    List<String> lines = new ArrayList<>();
    try {
      ScriptExecution execution =
          session.start(new Source("query", script), warning -> lines.add(warning.getMessage()));
      for (Optional<Result> next = execution.next(); next.isPresent(); next = execution.next()) {
        try (RowsResult rows = (RowsResult) next.get()) {
          for (Object[] row = rows.next(); row != null; row = rows.next()) {
            lines.add(CellText.of(rows, row).toString());
          }
        }
      }
    } catch (DurocException e) {
      lines.add(e.getMessage());
    }
    return lines;
  }

  /** Runs a script, and returns how many bytes it read. */
  long bytesReadBy(String script) {
    bytesRead.set(0);
    run(script);
    return bytesRead.get();
  }

  @Override
  public void close() {
    session.close();
  }

  private FileStore watch(FileStore real) {
    return Reflection.newProxy(
        FileStore.class,
        (proxy, method, arguments) -> {
          if (!mayRead && method.getName().equals("open")) {
            throw new AccessDeniedException(arguments[0].toString());
          }
          try {
            return watched(method.invoke(real, arguments));
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        });
  }

  private Object watched(Object result) {
    if (result instanceof FileEntry file) {
      return new FileEntry(
          file.path(),
          file.kind(),
          versions.apply(file.version()),
          file.permissions(),
          file.blocks());
    } else if (result instanceof Optional<?> one) {
      return one.map(this::watched);
    } else if (result instanceof List<?> several) {
      return several.stream().map(this::watched).toList();
    }
    return result instanceof InputStream file ? counting(file) : result;
  }

  private InputStream counting(InputStream file) {
    return new FilterInputStream(file) {
      @Override
      public int read(byte[] target, int from, int length) throws IOException {
        int count = in.read(target, from, length);
        bytesRead.addAndGet(Math.max(0, count));
        return count;
      }
    };
  }
}
