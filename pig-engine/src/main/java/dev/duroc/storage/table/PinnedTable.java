package dev.duroc.storage.table;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.algebra.FileLocation;
import dev.duroc.storage.AccessControl;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FileBlock;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.HeldFile;
import dev.duroc.storage.fs.InputFile;
import dev.duroc.storage.transaction.FileOverlay;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.calcite.util.Util;

/**
 * The files that a table had at one moment, kept readable as far as their file system allows. Local
 * parts are held open. Elsewhere a small table is held in memory, and so is a part that the next
 * INSERT would replace; reading any other part fails if it has been rewritten.
 */
final class PinnedTable {
  private static final long MAX_BYTES_HELD = 4 << 20;
  private static final int MAX_OPEN_FILES = 1024;

  private final Storage storage;
  private final FileOverlay overlay;
  private final List<FileEntry> files;
  private final Map<FilePath, HeldFile> held = new HashMap<>();

  /** The parts whose content another process cannot count on finding at their paths. */
  private final Set<FilePath> fleeting = new HashSet<>();

  private final AtomicInteger readers = new AtomicInteger(1);

  PinnedTable(Storage disk, FileOverlay overlay, List<FileEntry> files) {
    this.storage = overlay.over(disk);
    this.overlay = overlay;
    this.files = files;
    List<TableFolder.Part> parts =
        files.stream().flatMap(file -> TableFolder.Part.of(file).stream()).toList();
    boolean small = files.stream().mapToLong(FileEntry::size).sum() <= MAX_BYTES_HELD;
    try {
      for (TableFolder.Part part : Lists.reverse(parts)) {
        pin(part.file().path(), small || (part.equals(Util.last(parts)) && !part.isFull()));
      }
    } catch (RuntimeException e) {
      release();
      throw e;
    }
  }

  List<FileEntry> files() {
    return files;
  }

  /** The files to scan, for a location that is this table's folder. */
  List<InputFile> inputs(FilePath folder, FileLocation location) {
    Map<FilePath, ImmutableList<FileBlock>> blocks = new HashMap<>();
    if (!folder.isLocal() && held.size() < files.size()) {
      storage
          .find(folder)
          .map(storage::listLocated)
          .orElse(List.of())
          .forEach(file -> blocks.put(file.path(), file.blocks()));
    }
    List<InputFile> inputs = new ArrayList<>();
    for (FileEntry file : files) {
      FilePath path = file.path();
      String name = path.relativeTo(FilePath.of(location.base()));
      if (TableFolder.Part.of(file).isEmpty()) {
        inputs.addAll(
            storage.list(
                new FileLocation(
                    location.base(), location.path() + "/" + path.name(), location.span())));
      } else {
        inputs.add(
            fleeting.contains(path) && held.containsKey(path)
                ? new InputFile(path.toUri(), name, file.size(), true, location.span())
                : new InputFile(
                    path.toUri(),
                    name,
                    file.size(),
                    true,
                    location.span(),
                    blocks.getOrDefault(path, ImmutableList.of()),
                    file.version()));
      }
    }
    return inputs;
  }

  Optional<HeldFile> held(FilePath file) {
    return Optional.ofNullable(held.get(file));
  }

  boolean isFleeting(FilePath file) {
    return fleeting.contains(file);
  }

  PinnedTable retain() {
    readers.incrementAndGet();
    return this;
  }

  void release() {
    if (readers.decrementAndGet() == 0) {
      for (HeldFile file : held.values()) {
        try {
          file.close();
        } catch (IOException e) {
          // It was only read.
        }
      }
    }
  }

  private void pin(FilePath part, boolean inMemory) {
    if (inMemory || !overlay.storedAt(part).equals(Optional.of(part))) {
      fleeting.add(part);
    }
    storage.checkAccess(part, AccessControl.Access.READ);
    storage
        .attempt(
            "read",
            part,
            store -> {
              Optional<HeldFile> open =
                  held.size() < MAX_OPEN_FILES ? store.hold(part) : Optional.empty();
              if (open.isPresent() || !inMemory) {
                return open;
              }
              try (InputStream content = store.open(part, 0)) {
                return Optional.of(HeldFile.of(content.readAllBytes()));
              }
            })
        .ifPresent(file -> held.put(part, file));
  }
}
