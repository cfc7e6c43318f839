package dev.duroc.spark.driver;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.spark.executor.Manifest;
import dev.duroc.storage.Entry;
import dev.duroc.storage.FilePath;
import dev.duroc.storage.InputFile;
import dev.duroc.storage.Inputs;
import dev.duroc.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;

/** The files that one run sends to its executors, which could not read them where they are. */
final class Baggage {
  private static final int PIECE_BYTES = 16 << 20;

  /** A class path may name a folder that holds far more than code. */
  private static final long MOST_CODE_BYTES = 2L << 30;

  private final JavaSparkContext context;
  private final Storage storage;
  private final Map<FilePath, ImmutableList<Broadcast<byte[]>>> files = new LinkedHashMap<>();
  private final Set<FilePath> seen = new HashSet<>();
  private long codeBytes;

  Baggage(SparkContext context, Storage storage) {
    this.context = new JavaSparkContext(context);
    this.storage = storage;
  }

  Manifest manifest() {
    return new Manifest(ImmutableMap.copyOf(files));
  }

  /** Adds a local file, or all that is in a local folder, if it is there. */
  void addCode(FilePath path) {
    if (seen.add(path)) {
      storage.find(path).ifPresent(entry -> addCode(entry, path));
    }
  }

  private void addCode(Entry entry, FilePath named) {
    codeBytes += entry.size();
    if (codeBytes > MOST_CODE_BYTES) {
      throw Diagnostic.error(
              ErrorCode.LIMIT_EXCEEDED, "there is more than 2 GB of code to send to the cluster")
          .because(
              "jars, the folders on PIG_CLASSPATH and shipped files all go, and so would `"
                  + named
                  + "`")
          .fix("name only what is needed, and keep large files on HDFS")
          .toException();
    } else if (entry.isDirectory()) {
      storage.children(entry.path()).forEach(child -> addCode(child, named));
    } else if (entry.kind() == Entry.Kind.FILE) {
      add(entry.path(), () -> storage.open(entry.path()));
    }
  }

  /** Adds a file that the session reads for itself, and that no gate need admit. */
  void addConfiguration(FilePath file) {
    add(file, () -> Files.newInputStream(file.toLocal()));
  }

  void addInput(InputFile file, Inputs inputs) {
    add(FilePath.of(file.uri()), () -> inputs.open(file.asStored(), 0));
  }

  private interface Opener {
    InputStream open() throws IOException;
  }

  private void add(FilePath path, Opener opener) {
    if (files.containsKey(path)) {
      return;
    }
    ImmutableList.Builder<Broadcast<byte[]>> pieces = ImmutableList.builder();
    try (InputStream content = opener.open()) {
      for (byte[] piece = content.readNBytes(PIECE_BYTES);
          piece.length > 0;
          piece = content.readNBytes(PIECE_BYTES)) {
        pieces.add(context.broadcast(piece));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    files.put(path, pieces.build());
  }

  void release() {
    files.values().forEach(pieces -> pieces.forEach(Broadcast::destroy));
    files.clear();
  }
}
