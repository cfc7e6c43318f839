package dev.duroc.session;

import dev.duroc.algebra.Location;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Source;
import dev.duroc.latin.bind.Surroundings;
import dev.duroc.latin.extension.Extensions;
import dev.duroc.storage.FilePath;
import java.net.URI;
import java.util.Optional;
import java.util.function.Consumer;

/** Shows the binder a session's files and settings. */
record SessionSurroundings(
    Workspace workspace, Settings settings, Extensions extensions, Consumer<Diagnostic> differences)
    implements Surroundings {
  @Override
  public URI directory() {
    return workspace.directory().toUri();
  }

  @Override
  public Optional<Source> schemaFile(Location files) {
    Optional<FilePath> found;
    try {
      found = workspace.storage().findMetadata(files, SchemaFiles.SCHEMA);
    } catch (DurocException e) {
      if (mayList(files)) {
        throw e.orAt(files.span());
      }
      // The LOAD itself will fail if it is ever run, and it need not be.
      return Optional.empty();
    }
    return found.map(
        file ->
            Sources.read(
                file.seenFrom(workspace.directory()), workspace.storage().openMetadata(file)));
  }

  private boolean mayList(Location files) {
    try {
      return !workspace.storage().list(files).isEmpty();
    } catch (DurocException e) {
      return false;
    }
  }

  @Override
  public Optional<String> setting(String key) {
    return settings.get(key);
  }

  @Override
  public void notInPig(Diagnostic warning) {
    differences.accept(warning);
  }
}
