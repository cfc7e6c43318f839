package dev.duroc.storage;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.Location;
import dev.duroc.diagnostic.DurocException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The files of one run. It sees each {@link TableFolder} as it was at one moment, whatever is
 * written meanwhile: a small one is held in memory, and a large one fails if its rows are replaced.
 */
public final class Snapshots implements Inputs {
  private static final long MOST_BYTES_HELD = 4 << 20;
  private static final int MOST_TRIES = 100;

  private final Storage storage;
  private final Map<FilePath, List<Entry>> folders = new ConcurrentHashMap<>();
  private final Map<URI, byte[]> held = new ConcurrentHashMap<>();

  public Snapshots(Storage storage) {
    this.storage = storage;
  }

  @Override
  public List<InputFile> list(Location location) {
    FilePath base = FilePath.of(location.base());
    try {
      if (Glob.isPattern(location.path()) || location.path().contains(",")) {
        return storage.list(location);
      }
      FilePath path = storage.resolve(base, location.path());
      if (!folders.containsKey(path) && !new TableFolder(storage, path).exists()) {
        return storage.list(location);
      }
      List<Entry> files = folders.computeIfAbsent(path, this::take);
      Map<FilePath, ImmutableList<FileBlock>> blocks = new HashMap<>();
      if (!path.isLocal()) {
        storage
            .find(path)
            .map(storage::located)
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
      return storage.open(file, offset);
    } catch (DurocException e) {
      FilePath path = FilePath.of(file.uri());
      if (folders.containsKey(path.parent()) && storage.find(path).isEmpty()) {
        throw StorageErrors.replacedMeanwhile(path.parent()).orAt(file.span());
      }
      throw e;
    }
  }

  @Override
  public boolean isPrivate(InputFile file) {
    return held.containsKey(file.uri());
  }

  private List<InputFile> inputs(Entry file, ImmutableList<FileBlock> blocks, Location table) {
    if (TableFolder.generationOf(file) == 0) {
      return storage.list(
          new Location(table.base(), table.path() + "/" + file.path().name(), table.span()));
    }
    URI uri = file.path().toUri();
    byte[] bytes = held.get(uri);
    String name = file.path().seenFrom(FilePath.of(table.base()));
    return List.of(
        bytes == null
            ? new InputFile(uri, name, file.size(), true, table.span(), blocks)
            : new InputFile(uri, name, bytes.length, true, table.span()));
  }

  /** A listing takes time, so it counts only if the same generation is still there after it. */
  private List<Entry> take(FilePath path) {
    TableFolder folder = new TableFolder(storage, path);
    for (int tries = 0; tries < MOST_TRIES; tries++) {
      List<Entry> files = folder.files();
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
    throw StorageErrors.replacedMeanwhile(path);
  }

  private Map<URI, byte[]> readIfSmall(List<Entry> files) {
    Map<URI, byte[]> content = new HashMap<>();
    boolean small = files.stream().mapToLong(Entry::size).sum() <= MOST_BYTES_HELD;
    for (Entry file : files) {
      if (small && TableFolder.generationOf(file) > 0) {
        try (InputStream bytes = storage.open(file.path())) {
          content.put(file.path().toUri(), bytes.readAllBytes());
        } catch (IOException e) {
          throw StorageErrors.failed("read", file.path(), e);
        }
      }
    }
    return content;
  }

  private static long generationOf(List<Entry> files) {
    return files.isEmpty() ? 0 : TableFolder.generationOf(files.get(0));
  }
}
