package dev.duroc.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** This machine's files. Hadoop's local file system would start slowly and leave checksum files. */
final class LocalStore implements FileStore {
  @Override
  public Optional<Entry> find(FilePath path) throws IOException {
    Path file = path.toLocal();
    if (Files.exists(file)) {
      BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
      return Optional.of(
          new Entry(path, kindOf(facts), facts.size(), facts.lastModifiedTime().toInstant()));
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
    SeekableByteChannel channel = Files.newByteChannel(file.toLocal());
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
  public void delete(FilePath path) throws IOException {
    MoreFiles.deleteRecursively(path.toLocal(), RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
