package dev.duroc.storage.local;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.duroc.algebra.FileVersion;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.FileStore;
import dev.duroc.storage.fs.HeldFile;
import dev.duroc.storage.fs.Permissions;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The local file system, through NIO. Hadoop's local file system would start slowly and leave
 * checksum files.
 */
public final class LocalFileStore implements FileStore {
  /** Whether files have inodes and modes, as they do everywhere but on Windows. */
  private static final boolean UNIX =
      FileSystems.getDefault().supportedFileAttributeViews().contains("unix");

  /** The permissions, from the highest bit of a mode to the lowest. */
  private static final List<PosixFilePermission> BITS = List.of(PosixFilePermission.values());

  @Override
  public Optional<FileEntry> find(FilePath path) throws IOException {
    Path file = path.toLocal();
    if (Files.exists(file)) {
      try {
        return Optional.of(UNIX ? unixEntry(path, file) : basicEntry(path, file));
      } catch (NoSuchFileException justDeleted) {
        return Optional.empty();
      }
    }
    if (Files.isSymbolicLink(file)) {
      return Optional.of(
          new FileEntry(
              path,
              FileEntry.Kind.OTHER,
              new FileVersion("", 0, Instant.EPOCH, Instant.EPOCH),
              null,
              ImmutableList.of()));
    }
    if (Files.isDirectory(path.parent().toLocal())
        && !Files.isExecutable(path.parent().toLocal())) {
      throw new AccessDeniedException(path.parent().toString());
    }
    return Optional.empty();
  }

  private static FileEntry unixEntry(FilePath path, Path file) throws IOException {
    Map<String, Object> stat =
        Files.readAttributes(
            file, "unix:ino,size,lastModifiedTime,ctime,uid,gid,mode,isDirectory,isRegularFile");
    return new FileEntry(
        path,
        kindOf(get(stat, "isDirectory", Boolean.class), get(stat, "isRegularFile", Boolean.class)),
        new FileVersion(
            String.valueOf(stat.get("ino")),
            get(stat, "size", Long.class),
            get(stat, "lastModifiedTime", FileTime.class).toInstant(),
            get(stat, "ctime", FileTime.class).toInstant()),
        new Permissions(
            String.valueOf(stat.get("uid")),
            String.valueOf(stat.get("gid")),
            get(stat, "mode", Integer.class) & 0777),
        ImmutableList.of());
  }

  private static <T> T get(Map<String, Object> attributes, String name, Class<T> type) {
    return type.cast(requireNonNull(attributes.get(name)));
  }

  private static FileEntry basicEntry(FilePath path, Path file) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    Instant created = attributes.creationTime().toInstant();
    return new FileEntry(
        path,
        kindOf(attributes.isDirectory(), attributes.isRegularFile()),
        new FileVersion(
            created.toString(),
            attributes.size(),
            attributes.lastModifiedTime().toInstant(),
            created),
        null,
        ImmutableList.of());
  }

  private static FileEntry.Kind kindOf(boolean directory, boolean regular) {
    if (directory) {
      return FileEntry.Kind.DIRECTORY;
    }
    return regular ? FileEntry.Kind.FILE : FileEntry.Kind.OTHER;
  }

  @Override
  public List<FileEntry> children(FilePath directory) throws IOException {
    List<FileEntry> children = new ArrayList<>();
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

  /**
   * The file is not memory-mapped: if it were then truncated, a read would fail at some later
   * instruction.
   */
  @Override
  public InputStream open(FilePath file, long offset) throws IOException {
    FileChannel channel = FileChannel.open(file.toLocal());
    return Channels.newInputStream(offset == 0 ? channel : channel.position(offset));
  }

  @Override
  public Optional<HeldFile> hold(FileEntry file) throws IOException {
    return UNIX
        ? Optional.of(new OpenFile(FileChannel.open(file.path().toLocal())))
        : Optional.empty();
  }

  @Override
  public OutputStream create(FilePath file) throws IOException {
    return Files.newOutputStream(file.toLocal(), StandardOpenOption.CREATE_NEW);
  }

  @Override
  public OutputStream create(FilePath file, Permissions permissions) throws IOException {
    FileChannel channel =
        FileChannel.open(
            file.toLocal(),
            Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    try {
      setPermissions(file.toLocal(), permissions);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
    return Channels.newOutputStream(channel);
  }

  /**
   * Sets the mode, and also the group and the owner if this user is permitted to. Does not follow
   * links.
   */
  static void setPermissions(Path file, Permissions wanted) throws IOException {
    trySet(file, "unix:gid", wanted.group());
    Object group = Files.getAttribute(file, "unix:gid", LinkOption.NOFOLLOW_LINKS);
    int mode = wanted.modeForGroup(group.toString());
    if (((Integer) Files.getAttribute(file, "unix:mode", LinkOption.NOFOLLOW_LINKS) & 0777)
        != mode) {
      Set<PosixFilePermission> bits = EnumSet.allOf(PosixFilePermission.class);
      bits.removeIf(bit -> (mode & (0400 >> BITS.indexOf(bit))) == 0);
      Files.setAttribute(file, "posix:permissions", bits, LinkOption.NOFOLLOW_LINKS);
    }
    trySet(file, "unix:uid", wanted.owner());
  }

  private static void trySet(Path file, String attribute, String id) throws IOException {
    try {
      Files.setAttribute(file, attribute, Integer.valueOf(id), LinkOption.NOFOLLOW_LINKS);
    } catch (FileSystemException notPermitted) {
      // Only root may change a file's owner, and only a member of a group may assign a file to it.
    }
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
    Permissions old = find(target).map(FileEntry::permissions).orElse(null);
    if (old != null && !find(source).map(FileEntry::permissions).equals(Optional.of(old))) {
      setPermissions(source.toLocal(), old);
    }
    Files.move(source.toLocal(), target.toLocal(), StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void sync(FilePath path) throws IOException {
    // Windows cannot open a directory, and syncs only files that are open for writing.
    if (UNIX || !Files.isDirectory(path.toLocal())) {
      try (FileChannel channel =
          FileChannel.open(
              path.toLocal(), UNIX ? StandardOpenOption.READ : StandardOpenOption.WRITE)) {
        channel.force(/* metaData= */ true);
      }
    }
  }

  @Override
  public Optional<Closeable> tryLock(FilePath file) throws IOException {
    return LocalFileLock.tryLock(
        file, find(file.parent()).map(FileEntry::permissions).orElse(null));
  }

  @Override
  public void delete(FilePath path) throws IOException {
    MoreFiles.deleteRecursively(path.toLocal(), RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
