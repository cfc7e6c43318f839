package dev.duroc.udf.spec;

import dev.duroc.diagnostic.DurocException;
import dev.duroc.storage.LocalizedFiles;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The files that code has asked to find in its working directory, until this is closed. */
public final class CacheFiles implements AutoCloseable {
  private final UdfHost host;
  private final LocalizedFiles files;
  private final Set<CacheFile> provided = new HashSet<>();

  public CacheFiles(UdfHost host) {
    this.host = host;
    this.files = new LocalizedFiles(host.storage());
  }

  public synchronized void provide(UdfSpec spec, List<CacheFile> wanted) {
    try {
      for (CacheFile file : wanted) {
        if (!provided.contains(file)) {
          // Local Pig provides none, so code may well manage without one that is absent.
          host.storage()
              .find(host.brought().apply(file.resolve(host.storage())))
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
