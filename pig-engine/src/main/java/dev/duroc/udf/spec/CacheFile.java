package dev.duroc.udf.spec;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FilePath;
import java.io.Serializable;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A distributed cache file, which user code expects at {@code ./name}. Its {@code path} is relative
 * to {@code base}.
 */
public record CacheFile(URI base, String path, String name) implements Serializable {
  /**
   * Parses the results of {@code getCacheFiles} and {@code getShipFiles}. A confined session gets
   * no files.
   */
  public static ImmutableList<CacheFile> of(
      UdfHost host,
      Supplier<@Nullable List<String>> cached,
      Supplier<@Nullable List<String>> shipped) {
    if (!host.accessControl().canRunCode()) {
      return ImmutableList.of();
    }
    return Stream.concat(
            stream(cached).map(entry -> read(host.directory().get(), entry)),
            // A jar is shipped only to put it on the class path, where it already is.
            stream(shipped)
                .filter(entry -> !entry.endsWith(".jar"))
                .map(entry -> read(host.localDirectory(), entry)))
        .collect(toImmutableList());
  }

  public FilePath resolve(Storage storage) {
    return storage.resolve(FilePath.of(base), path);
  }

  private static Stream<String> stream(Supplier<@Nullable List<String>> entries) {
    return Stream.ofNullable(entries.get()).flatMap(List::stream).filter(Objects::nonNull);
  }

  private static CacheFile read(FilePath base, String entry) {
    int hash = entry.lastIndexOf('#');
    String path = hash < 0 ? entry : entry.substring(0, hash);
    return new CacheFile(base.toUri(), path, base.resolve(entry.substring(hash + 1)).name());
  }
}
