package dev.duroc.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributeView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** This machine's files. Hadoop's local file system would start slowly and leave checksum files. */
final class LocalStore implements FileStore {
  /** The system's locks belong to a process, and closing any channel to a file gives them up. */
  private static final Set<Path> LOCKED = ConcurrentHashMap.newKeySet();

  @Override
  public Optional<Entry> find(FilePath path) throws IOException {
    Path file = path.toLocal();
    if (Files.exists(file)) {
      try {
        BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
        return Optional.of(
            new Entry(path, kindOf(facts), facts.size(), facts.lastModifiedTime().toInstant()));
      } catch (NoSuchFileException justDeleted) {
        return Optional.empty();
      }
    }
    if (Files.isSymbolicLink(file)) {
      return Optional.of(new Entry(path, Entry.Kind.OTHER, 0, Instant.EPOCH));
    }
    if (Files.isDirectory(path.parent().toLocal())
        && !Files.isExecutable(path.parent().toLocal())) {
      throw new AccessDeniedException(path.parent().toString());
    }
    return Optional.empty();
  }

  private static Entry.Kind kindOf(BasicFileAttributes facts) {
    if (facts.isDirectory()) {
      return Entry.Kind.DIRECTORY;
    }
    return facts.isRegularFile() ? Entry.Kind.FILE : Entry.Kind.OTHER;
  }

  @Override
  public List<Entry> children(FilePath directory) throws IOException {
    List<Entry> children = new ArrayList<>();
    for (Path child : MoreFiles.listFiles(directory.toLocal())) {
      find(FilePath.of(child)).ifPresent(children::add);
    }
    return children;
  }

  @Override
  public List<FilePath> childrenStartingWith(FilePath directory, String prefix) throws IOException {
    return MoreFiles.listFiles(directory.toLocal()).stream()
        .filter(child -> String.valueOf(child.getFileName()).startsWith(prefix))
        .map(FilePath::of)
        .toList();
  }

  @Override
  public FilePath realPath(FilePath path) throws IOException {
    Path whole = path.toLocal();
    Path existing = whole;
    while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
      existing = requireNonNull(existing.getParent());
    }
    return FilePath.of(existing.toRealPath().resolve(existing.relativize(whole)));
  }

  @Override
  public InputStream open(FilePath file, long offset) throws IOException {
    FileChannel channel = FileChannel.open(file.toLocal());
    if (Files.isRegularFile(file.toLocal()) && channel.size() >= MappedStream.WINDOW_BYTES) {
      return new MappedStream(channel, offset);
    }
    return Channels.newInputStream(offset == 0 ? channel : channel.position(offset));
  }

  @Override
  public OutputStream create(FilePath file) throws IOException {
    return Files.newOutputStream(file.toLocal(), StandardOpenOption.CREATE_NEW);
  }

  @Override
  public void makeDirectories(FilePath directory) throws IOException {
    if (!Files.isDirectory(directory.toLocal())) {
      Files.createDirectories(directory.toLocal());
    }
  }

  @Override
  public void rename(FilePath source, FilePath target) throws IOException {
    Files.move(source.toLocal(), target.toLocal());
  }

  @Override
  public void replace(FilePath source, FilePath target) throws IOException {
    PosixFileAttributeView old =
        Files.getFileAttributeView(target.toLocal(), PosixFileAttributeView.class);
    if (old != null) {
      Files.setPosixFilePermissions(source.toLocal(), old.readAttributes().permissions());
    }
    Files.move(source.toLocal(), target.toLocal(), StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void sync(FilePath path) throws IOException {
    boolean directory = Files.isDirectory(path.toLocal());
    // Windows cannot open a directory.
    if (!directory || File.separatorChar == '/') {
      try (FileChannel channel =
          FileChannel.open(
              path.toLocal(), directory ? StandardOpenOption.READ : StandardOpenOption.WRITE)) {
        channel.force(/* metaData= */ true);
      }
    }
  }

  @Override
  public Optional<Closeable> tryLock(FilePath file) throws IOException {
    Path real = file.parent().toLocal().toRealPath().resolve(file.name());
    if (!LOCKED.add(real)) {
      return Optional.empty();
    }
    Closer release = Closer.create();
    release.register(() -> LOCKED.remove(real));
    boolean held = false;
    try {
      FileChannel channel =
          FileChannel.open(
              real, StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
      held = release.register(channel).tryLock() != null;
      return held ? Optional.of(release) : Optional.empty();
    } finally {
      if (!held) {
        release.close();
      }
    }
  }

  @Override
  public void delete(FilePath path) throws IOException {
    MoreFiles.deleteRecursively(path.toLocal(), RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
