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
import dev.duroc.storage.transaction.RetiredFiles;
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

/**
 * The files that a table had at one moment, kept readable as far as their file system allows. Local
 * parts are held open. On HDFS small parts are copied into memory, and the others outlast a commit
 * as {@link RetiredFiles}.
 */
final class PinnedTable {
  private static final long MAX_BYTES_COPIED = 64 << 20;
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
    long copied = 0;
    try {
      for (TableFolder.Part part : Lists.reverse(parts)) {
        copied += part.isFull() ? 0 : part.file().size();
        pin(part.file(), !part.isFull() && copied <= MAX_BYTES_COPIED);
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
    if (!folder.isLocal() && fleeting.size() < files.size()) {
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

  private void pin(FileEntry part, boolean small) {
    FilePath path = part.path();
    if (small || !overlay.storedAt(path).equals(Optional.of(path))) {
      fleeting.add(path);
    }
    storage.checkAccess(path, AccessControl.Access.READ);
    storage
        .attempt(
            "read",
            path,
            store -> {
              boolean holds = path.isLocal() ? held.size() < MAX_OPEN_FILES : !small;
              Optional<HeldFile> open = holds ? store.hold(part) : Optional.empty();
              if (open.isPresent() || !small) {
                return open;
              }
              try (InputStream content = store.open(path, 0)) {
                return Optional.of(HeldFile.of(content.readAllBytes()));
              }
            })
        .ifPresent(file -> held.put(path, file));
  }
}
