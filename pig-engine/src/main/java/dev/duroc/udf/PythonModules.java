package dev.duroc.udf;

import dev.duroc.diagnostic.DurocException;
import dev.duroc.storage.Entry;
import dev.duroc.storage.FilePath;
import dev.duroc.storage.Storage;
import java.util.stream.Stream;

/** Finds the files that a Python script may import, so that they can go where it goes. */
final class PythonModules {
  private PythonModules() {}

  /** The script itself, and the modules and packages beside it or in the session's directory. */
  static Stream<FilePath> of(Kit.Script script, Hosting hosting) {
    Storage storage = hosting.storage();
    Stream<FilePath> folders =
        Stream.concat(
            Stream.ofNullable(script.file()).map(FilePath::parent),
            Stream.of(hosting.localDirectory()));
    return Stream.concat(
        Stream.ofNullable(script.file()),
        folders
            .flatMap(folder -> storage.children(folder).stream())
            .filter(entry -> isModule(entry, storage))
            .map(Entry::path));
  }

  private static boolean isModule(Entry entry, Storage storage) {
    try {
      return entry.isDirectory()
          ? storage.find(entry.path().child("__init__.py")).isPresent()
          : entry.path().name().endsWith(".py");
    } catch (DurocException unreadable) {
      return false;
    }
  }
}
