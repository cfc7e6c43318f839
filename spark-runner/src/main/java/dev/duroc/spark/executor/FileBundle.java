package dev.duroc.spark.executor;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterators;
import com.google.common.io.ByteStreams;
import dev.duroc.storage.fs.FilePath;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.broadcast.Broadcast;

/**
 * Files that the driver has sent.
 *
 * @param sizes the length of each file, by its path on the driver's machine
 * @param pieces the concatenated bytes of the files, split at arbitrary points
 */
public record FileBundle(
    ImmutableMap<FilePath, Long> sizes, ImmutableList<Broadcast<byte[]>> pieces)
    implements Serializable {
  void unpack(Function<FilePath, Path> destinations) throws IOException {
    Iterator<InputStream> streams =
        Iterators.transform(pieces.iterator(), piece -> new ByteArrayInputStream(piece.value()));
    try (InputStream all = new SequenceInputStream(Iterators.asEnumeration(streams))) {
      for (Map.Entry<FilePath, Long> file : sizes.entrySet()) {
        Path copy = destinations.apply(file.getKey());
        Files.createDirectories(copy.getParent());
        Files.copy(
            ByteStreams.limit(all, file.getValue()), copy, StandardCopyOption.REPLACE_EXISTING);
        // The file may be a command's script.
        copy.toFile().setExecutable(true);
      }
    }
  }
}
