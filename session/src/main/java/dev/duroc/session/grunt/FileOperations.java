package dev.duroc.session.grunt;

import com.google.common.io.ByteSource;
import dev.duroc.diagnostic.Span;
import dev.duroc.runtime.CancellationToken;
import dev.duroc.session.workspace.Workspace;
import dev.duroc.storage.StagedOutput;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/** The operations behind the file commands, on resolved paths. */
public final class FileOperations {
  private final Workspace workspace;
  private final Storage storage;
  private final CancellationToken cancellation;

  private interface WriteAction {
    void into(StagedOutput output, FilePath target) throws IOException;
  }

  public FileOperations(Workspace workspace, CancellationToken cancellation) {
    this.workspace = workspace;
    this.storage = workspace.storage();
    this.cancellation = cancellation;
  }

  /** Concatenates the bytes of each file, and of the files directly inside each directory. */
  InputStream concatenate(List<FileEntry> entries) {
    return concatenate(entries, /* decompress= */ false);
  }

  /** Like {@link #concatenate}, but decompresses each file according to its extension. */
  InputStream decompress(List<FileEntry> entries) {
    return concatenate(entries, /* decompress= */ true);
  }

  private InputStream concatenate(List<FileEntry> entries, boolean decompress) {
    List<ByteSource> files =
        entries.stream()
            .flatMap(entry -> contents(entry).stream())
            .filter(entry -> !entry.isDirectory())
            .map(file -> bytesOf(file, decompress))
            .toList();
    try {
      return ByteSource.concat(files).openStream();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Lists a file, or each entry of a directory, one to a line. */
  Stream<String> list(FileEntry entry, boolean recursive) {
    return contents(entry).stream()
        .flatMap(
            child -> {
              cancellation.check();
              String line = describe(child);
              return recursive && child.isDirectory()
                  ? Stream.concat(Stream.of(line), list(child, true))
                  : Stream.of(line);
            });
  }

  static String describe(FileEntry entry) {
    return entry.path() + "\t" + (entry.isDirectory() ? "<dir>" : entry.size());
  }

  /** Copies to {@code target}, or into it if it is a directory. */
  void copy(FileEntry source, FilePath target, boolean replaceFile) {
    FilePath copy = destination(source, target);
    write(copy, replaceFile, (output, path) -> copyTree(source, output, path));
  }

  /** Writes the output of {@link #concatenate} to one file, replacing any existing file. */
  void merge(List<FileEntry> sources, FilePath target) {
    save(concatenate(sources), target);
  }

  /** Writes a file, replacing any existing file. */
  public void save(InputStream bytes, FilePath target) {
    write(target, true, (output, path) -> copyBytes(bytes, output, path));
  }

  void move(FileEntry source, FilePath target) {
    storage.move(source.path(), destination(source, target));
  }

  void delete(FileEntry entry) {
    delete(entry, /* toTrash= */ false);
  }

  void delete(FileEntry entry, boolean toTrash) {
    workspace.checkMayDelete(entry);
    storage.delete(entry.path(), toTrash);
  }

  private List<FileEntry> contents(FileEntry entry) {
    return entry.isDirectory() ? storage.children(entry.path()) : List.of(entry);
  }

  private ByteSource bytesOf(FileEntry file, boolean decompress) {
    return new ByteSource() {
      @Override
      public InputStream openStream() throws IOException {
        return decompress
            ? storage.open(
                new InputFile(
                    file.path().toUri(), file.path().name(), file.size(), false, Span.NOWHERE),
                0)
            : storage.open(file.path());
      }
    };
  }

  private FilePath destination(FileEntry source, FilePath target) {
    boolean into = storage.find(target).filter(FileEntry::isDirectory).isPresent();
    FilePath destination = into ? target.child(source.path().name()) : target;
    if (destination.startsWith(source.path())) {
      throw CommandErrors.intoItself(source);
    }
    return destination;
  }

  private void write(FilePath target, boolean replaceFile, WriteAction action) {
    boolean replacing =
        replaceFile
            && storage.find(target).filter(old -> old.kind() == FileEntry.Kind.FILE).isPresent();
    try (StagedOutput output = storage.stage(target, replacing)) {
      try {
        action.into(output, target);
        output.publish();
      } catch (IOException e) {
        throw output.failure(e);
      }
    }
  }

  private void copyTree(FileEntry source, StagedOutput output, FilePath target) throws IOException {
    cancellation.check();
    if (!source.isDirectory()) {
      copyBytes(storage.open(source.path()), output, target);
      return;
    }
    output.createDirectory(target);
    for (FileEntry child : storage.children(source.path())) {
      copyTree(child, output, target.child(child.path().name()));
    }
  }

  private static void copyBytes(InputStream bytes, StagedOutput output, FilePath target)
      throws IOException {
    try (bytes;
        OutputStream copy = output.createFile(target)) {
      bytes.transferTo(copy);
    }
  }
}
