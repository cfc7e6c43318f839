package dev.duroc.udf;

import dev.duroc.diagnostic.DurocException;
import dev.duroc.storage.LocalFiles;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The files that code has asked to find in its working directory, until this is closed. */
final class Provisions implements AutoCloseable {
  private final Hosting hosting;
  private final LocalFiles files;
  private final Set<WantedFile> provided = new HashSet<>();

  Provisions(Hosting hosting) {
    this.hosting = hosting;
    this.files = new LocalFiles(hosting.storage());
  }

  synchronized void provide(Recipe recipe, List<WantedFile> wanted) {
    try {
      for (WantedFile file : wanted) {
        if (!provided.contains(file)) {
          // Local Pig provides none, so code may well manage without one that is absent.
          hosting
              .storage()
              .find(hosting.brought().apply(file.resolve(hosting.storage())))
              .ifPresent(entry -> files.link(file.name(), entry));
          provided.add(file);
        }
      }
    } catch (DurocException e) {
      throw e.orAt(recipe.span());
    }
  }

  @Override
  public void close() {
    files.close();
  }
}
