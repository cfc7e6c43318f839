package dev.duroc.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.Trash;
import org.apache.hadoop.fs.shell.Command;
import org.apache.hadoop.fs.shell.CommandFactory;
import org.apache.hadoop.fs.shell.FsCommand;
import org.apache.hadoop.ipc.RemoteException;

/** HDFS, and every other file system that Hadoop has a client for. */
final class HadoopStore implements FileStore, AutoCloseable {
  private final Configuration configuration = new Configuration();
  private final Map<URI, FileSystem> fileSystems = new HashMap<>();

  HadoopStore(List<File> siteFiles, Map<String, String> properties) {
    configuration.setClassLoader(HadoopStore.class.getClassLoader());
    siteFiles.forEach(file -> configuration.addResource(new Path(file.toURI())));
    properties.forEach(configuration::set);
    // Hadoop's shutdown hook would close the clients while ours still cleans up through them.
    configuration.setBoolean("fs.automatic.close", false);
  }

  /** The user's home on the configured default file system, unless that is the local one. */
  Optional<FilePath> home() throws IOException {
    FilePath root = FilePath.of(FileSystem.getDefaultUri(configuration));
    return root.isLocal()
        ? Optional.empty()
        : Optional.of(FilePath.of(fileSystemOf(root).getHomeDirectory().toUri()));
  }

  @Override
  public Optional<Entry> find(FilePath path) throws IOException {
    try {
      return Optional.of(entry(path, fileSystemOf(path).getFileStatus(hadoop(path))));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }

  @Override
  public List<Entry> children(FilePath directory) throws IOException {
    List<Entry> entries = new ArrayList<>();
    for (FileStatus status : fileSystemOf(directory).listStatus(hadoop(directory))) {
      entries.add(entry(directory.child(status.getPath().getName()), status));
    }
    return entries;
  }

  /** The NameNode sends a thousand files in one reply, blocks and all. */
  @Override
  public List<Entry> located(Entry fileOrDirectory) throws IOException {
    FilePath path = fileOrDirectory.path();
    List<Entry> entries = new ArrayList<>();
    RemoteIterator<LocatedFileStatus> listing = fileSystemOf(path).listLocatedStatus(hadoop(path));
    while (listing.hasNext()) {
      LocatedFileStatus status = listing.next();
      String name = status.getPath().getName();
      entries.add(entry(fileOrDirectory.isDirectory() ? path.child(name) : path, status));
    }
    return entries;
  }

  /** Hadoop keeps symbolic links switched off, so every path is real. */
  @Override
  public FilePath realPath(FilePath path) {
    return path;
  }

  @Override
  public InputStream open(FilePath file, long offset) throws IOException {
    FSDataInputStream input = fileSystemOf(file).open(hadoop(file));
    try {
      input.seek(offset);
    } catch (IOException e) {
      input.close();
      throw e;
    }
    return input;
  }

  @Override
  public OutputStream create(FilePath file) throws IOException {
    return fileSystemOf(file).create(hadoop(file), /* overwrite= */ false);
  }

  @Override
  public void makeDirectories(FilePath directory) throws IOException {
    if (!fileSystemOf(directory).mkdirs(hadoop(directory))) {
      throw new IOException("the file system refused");
    }
  }

  /** {@code FileSystem.rename} would move the source into a target that exists. */
  @Override
  public void rename(FilePath source, FilePath target) throws IOException {
    FileUtil.rename(fileSystemOf(source), hadoop(source), hadoop(target), Options.Rename.NONE);
  }

  @Override
  public void replace(FilePath source, FilePath target) throws IOException {
    FileSystem files = fileSystemOf(source);
    files.setPermission(hadoop(source), files.getFileStatus(hadoop(target)).getPermission());
    FileUtil.rename(files, hadoop(source), hadoop(target), Options.Rename.OVERWRITE);
  }

  /** HDFS leases a file to one writer at a time, and ends the lease of one that has died. */
  @Override
  public Optional<Closeable> tryLock(FilePath file) throws IOException {
    try {
      return Optional.of(
          find(file).isPresent() ? fileSystemOf(file).append(hadoop(file)) : create(file));
    } catch (FileAlreadyExistsException e) {
      return Optional.empty();
    } catch (RemoteException e) {
      if (e.getClassName().matches(".*\\.(AlreadyBeingCreated|RecoveryInProgress)Exception")) {
        return Optional.empty();
      }
      throw e;
    } catch (UnsupportedOperationException e) {
      throw new IOException("the file system has no locks, which writing to a table needs", e);
    }
  }

  @Override
  public void delete(FilePath path) throws IOException {
    if (!fileSystemOf(path).delete(hadoop(path), /* recursive= */ true)) {
      throw new IOException("the file system refused");
    }
  }

  @Override
  public boolean moveToTrash(FilePath path) throws IOException {
    return Trash.moveToAppropriateTrash(fileSystemOf(path), hadoop(path), configuration);
  }

  String runCommand(String name, List<String> arguments) throws IOException {
    CommandFactory commands = new CommandFactory(configuration);
    commands.registerCommands(FsCommand.class);
    Command command = commands.getInstance(name);
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    command.out = new PrintStream(printed, true, UTF_8);
    command.err = command.out;
    try {
      if (command.run(arguments.toArray(String[]::new)) != 0) {
        throw new IOException(printed.toString(UTF_8).strip());
      }
    } catch (IllegalArgumentException e) {
      throw new IOException(e.getMessage(), e);
    }
    return printed.toString(UTF_8);
  }

  @Override
  public synchronized void close() throws IOException {
    for (FileSystem fileSystem : fileSystems.values()) {
      fileSystem.close();
    }
    fileSystems.clear();
  }

  /** Each store has clients of its own, so that closing one session does not break another. */
  private synchronized FileSystem fileSystemOf(FilePath path) throws IOException {
    URI root = path.resolve("/").toUri();
    FileSystem fileSystem = fileSystems.get(root);
    if (fileSystem == null) {
      try {
        fileSystem = FileSystem.newInstance(root, configuration);
      } catch (RuntimeException e) {
        // This is how Hadoop reports an unknown host, or a client whose jar is absent.
        throw new IOException(e);
      }
      fileSystems.put(root, fileSystem);
    }
    return fileSystem;
  }

  private static Path hadoop(FilePath path) {
    return new Path(path.toUri());
  }

  private static Entry entry(FilePath path, FileStatus status) throws IOException {
    ImmutableList.Builder<FileBlock> blocks = ImmutableList.builder();
    if (status instanceof LocatedFileStatus located && located.getBlockLocations() != null) {
      for (BlockLocation block : located.getBlockLocations()) {
        long start = block.getOffset();
        blocks.add(
            new FileBlock(
                start, start + block.getLength(), ImmutableList.copyOf(block.getHosts())));
      }
    }
    return new Entry(
        path,
        status.isDirectory() ? Entry.Kind.DIRECTORY : Entry.Kind.FILE,
        status.getLen(),
        Instant.ofEpochMilli(status.getModificationTime()),
        blocks.build());
  }
}
