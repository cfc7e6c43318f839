package dev.duroc.udf.python;

import dev.duroc.diagnostic.DurocException;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.udf.spec.UdfEnvironment;
import dev.duroc.udf.spec.UdfHost;
import java.util.stream.Stream;

/** Finds the files that a Python script may import, so that they can be shipped with it. */
public final class PythonModules {
  private PythonModules() {}

  /** The script itself, and the modules and packages next to it or in the session's directory. */
  public static Stream<FilePath> of(UdfEnvironment.Script script, UdfHost host) {
    Storage storage = host.storage();
    Stream<FilePath> folders =
        Stream.concat(
            Stream.ofNullable(script.file()).map(FilePath::parent),
            Stream.of(host.localDirectory()));
    return Stream.concat(
        Stream.ofNullable(script.file()),
        folders
            .flatMap(folder -> storage.children(folder).stream())
            .filter(entry -> isModule(entry, storage))
            .map(FileEntry::path));
  }

  private static boolean isModule(FileEntry entry, Storage storage) {
    try {
      return entry.isDirectory()
          ? storage.find(entry.path().child("__init__.py")).isPresent()
          : entry.path().name().endsWith(".py");
    } catch (DurocException unreadable) {
      return false;
    }
  }
}
