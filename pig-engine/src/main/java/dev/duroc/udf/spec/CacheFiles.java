package dev.duroc.udf.spec;

import dev.duroc.diagnostic.DurocException;
import dev.duroc.storage.LocalizedFiles;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Links the files that user code has requested into its working directory, until this is closed.
 */
public final class CacheFiles implements AutoCloseable {
  private final UdfHost host;
  private final LocalizedFiles files;
  private final Set<CacheFile> provided = new HashSet<>();

  public CacheFiles(UdfHost host) {
    this.host = host;
    this.files = new LocalizedFiles(host.storage());
  }

  public synchronized void provide(UdfSpec spec, List<CacheFile> requested) {
    try {
      for (CacheFile file : requested) {
        if (!provided.contains(file)) {
          // Pig's local mode provides no files, so user code may well cope with a missing one.
          host.storage()
              .find(host.pathMapping().apply(file.resolve(host.storage())))
              .ifPresent(entry -> files.link(file.name(), entry));
          provided.add(file);
        }
      }
    } catch (DurocException e) {
      throw e.orAt(spec.span());
    }
  }

  @Override
  public void close() {
    files.close();
  }
}
