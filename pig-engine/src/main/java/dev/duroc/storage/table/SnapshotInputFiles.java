package dev.duroc.storage.table;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.FileLocation;
import dev.duroc.algebra.FileVersion;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FileBlock;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.Glob;
import dev.duroc.storage.fs.InputFile;
import dev.duroc.storage.fs.InputFiles;
import dev.duroc.storage.fs.StorageErrors;
import dev.duroc.storage.version.GrowingFile;
import dev.duroc.storage.version.VersionCheckingStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The input files of one execution, as a consistent snapshot. The execution reads one version of
 * each file, and fails if that version is gone.
 *
 * <p>It sees each {@link TableFolder} as it was at one moment, regardless of concurrent writes: a
 * small table is held in memory, and reading a large table fails if its rows are replaced.
 */
public final class SnapshotInputFiles implements InputFiles {
  private static final long MAX_BYTES_HELD = 4 << 20;
  private static final int MAX_ATTEMPTS = 100;

  private final Storage storage;
  private final Map<FilePath, List<FileEntry>> folders = new ConcurrentHashMap<>();
  private final Map<URI, byte[]> held = new ConcurrentHashMap<>();
  private final Map<URI, FileVersion> versions = new ConcurrentHashMap<>();
  private final Map<URI, GrowingFile> growing = new ConcurrentHashMap<>();

  public SnapshotInputFiles(Storage storage) {
    this.storage = storage;
  }

  /**
   * Returns the current versions of a location's files, for {@link
   * FileLocation#withPlannedVersions}.
   */
  public static Map<URI, FileVersion> versions(Storage storage, FileLocation location) {
    Map<URI, FileVersion> versions = new HashMap<>();
    for (InputFile file : storage.list(location)) {
      FileVersion version = file.version();
      if (version != null) {
        versions.put(file.uri(), fingerprinted(storage, file, version));
      }
    }
    return Map.copyOf(versions);
  }

  private static FileVersion fingerprinted(Storage storage, InputFile file, FileVersion version) {
    FilePath path = FilePath.of(file.uri());
    return GrowingFile.fingerprinted(storage.storeOf(path), path, version);
  }

  @Override
  public List<InputFile> list(FileLocation location) {
    return listNow(location).stream().map(file -> pin(file, location.plannedVersions())).toList();
  }

  /**
   * Pins a file to the version that this execution first saw. Throws if the file is no longer
   * compatible with the version that the plan saw.
   */
  private InputFile pin(InputFile file, Map<URI, FileVersion> planned) {
    FileVersion now = file.version();
    if (now == null) {
      return file;
    }
    FileVersion first =
        versions.computeIfAbsent(file.uri(), uri -> fingerprinted(storage, file, now));
    if (!planned.isEmpty() && now.size() > 0 && !isCompatible(file, planned.get(file.uri()), now)) {
      throw StorageErrors.changedSincePlanning(file);
    }
    return file.withVersion(first);
  }

  private boolean isCompatible(InputFile file, @Nullable FileVersion planned, FileVersion now) {
    FilePath path = FilePath.of(file.uri());
    return planned != null
        && (now.isSameAs(planned)
            || (planned.size() > 0 && VersionCheckingStream.isAppendedTo(path, planned, now))
            || GrowingFile.isExtension(storage.storeOf(path), path, planned, now));
  }

  private @Nullable GrowingFile growthOf(InputFile file) {
    FileVersion version = file.version();
    return version == null || version.fingerprint() == null
        ? null
        : growing.computeIfAbsent(
            file.uri(), uri -> new GrowingFile(storage.storeOf(FilePath.of(uri)), file, version));
  }

  private List<InputFile> listNow(FileLocation location) {
    FilePath base = FilePath.of(location.base());
    try {
      if (Glob.isPattern(location.path()) || location.path().contains(",")) {
        return storage.list(location);
      }
      FilePath path = storage.resolve(base, location.path());
      if (!folders.containsKey(path) && !new TableFolder(storage, path).exists()) {
        return storage.list(location);
      }
      List<FileEntry> files = folders.computeIfAbsent(path, this::takeSnapshot);
      Map<FilePath, ImmutableList<FileBlock>> blocks = new HashMap<>();
      if (!path.isLocal()) {
        storage
            .find(path)
            .map(storage::listLocated)
            .orElse(List.of())
            .forEach(file -> blocks.put(file.path(), file.blocks()));
      }
      return files.stream()
          .flatMap(
              file ->
                  inputs(file, blocks.getOrDefault(file.path(), ImmutableList.of()), location)
                      .stream())
          .toList();
    } catch (DurocException e) {
      throw e.orAt(location.span());
    }
  }

  @Override
  public InputStream open(InputFile file, long offset) throws IOException {
    byte[] bytes = held.get(file.uri());
    if (bytes != null) {
      return new ByteArrayInputStream(bytes, (int) offset, bytes.length);
    }
    try {
      return storage.open(file, offset, growthOf(file));
    } catch (DurocException e) {
      FilePath path = FilePath.of(file.uri());
      if (folders.containsKey(path.parent()) && storage.find(path).isEmpty()) {
        throw StorageErrors.replacedConcurrently(path.parent()).orAt(file.span());
      }
      throw e;
    }
  }

  @Override
  public boolean isPrivate(InputFile file) {
    return held.containsKey(file.uri());
  }

  private List<InputFile> inputs(
      FileEntry file, ImmutableList<FileBlock> blocks, FileLocation table) {
    if (TableFolder.generationOf(file) == 0) {
      return storage.list(
          new FileLocation(table.base(), table.path() + "/" + file.path().name(), table.span()));
    }
    URI uri = file.path().toUri();
    byte[] bytes = held.get(uri);
    String name = file.path().relativeTo(FilePath.of(table.base()));
    return List.of(
        bytes == null
            ? new InputFile(uri, name, file.size(), true, table.span(), blocks, file.version())
            : new InputFile(uri, name, bytes.length, true, table.span()));
  }

  /**
   * Takes a snapshot of a table's folder. A listing is not atomic, so it is valid only if the same
   * generation is still current afterwards.
   */
  private List<FileEntry> takeSnapshot(FilePath path) {
    TableFolder folder = new TableFolder(storage, path);
    for (int tries = 0; tries < MAX_ATTEMPTS; tries++) {
      List<FileEntry> files = folder.files();
      try {
        Map<URI, byte[]> content = readIfSmall(files);
        if (generationOf(files) == generationOf(folder.files())) {
          held.putAll(content);
          return files;
        }
      } catch (DurocException e) {
        if (files.equals(folder.files())) {
          throw e;
        }
      }
    }
    throw StorageErrors.replacedConcurrently(path);
  }

  /**
   * Reads all the parts of a small table. For a large table, reads only the last part, and only if
   * an INSERT would replace it.
   */
  private Map<URI, byte[]> readIfSmall(List<FileEntry> files) {
    Map<URI, byte[]> content = new HashMap<>();
    boolean small = files.stream().mapToLong(FileEntry::size).sum() <= MAX_BYTES_HELD;
    List<FileEntry> parts =
        files.stream().filter(file -> TableFolder.generationOf(file) > 0).toList();
    for (FileEntry file : parts) {
      if (small || (file.equals(parts.get(parts.size() - 1)) && !TableFolder.isFull(file))) {
        try (InputStream bytes = storage.open(file.path())) {
          content.put(file.path().toUri(), bytes.readAllBytes());
        } catch (IOException e) {
          throw StorageErrors.failed("read", file.path(), e);
        }
      }
    }
    return content;
  }

  private static long generationOf(List<FileEntry> files) {
    return files.isEmpty() ? 0 : TableFolder.generationOf(files.get(0));
  }
}
