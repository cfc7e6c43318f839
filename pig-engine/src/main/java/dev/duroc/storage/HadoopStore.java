package dev.duroc.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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
  /** Those known to rename a folder in one step. An object store copies its files one by one. */
  private static final Set<String> ATOMIC = Set.of("hdfs", "viewfs", "webhdfs", "swebhdfs");

  /** HDFS proper, where blocks have hosts, and a file that is open for writing is a lock. */
  private static final Set<String> HDFS = Set.of("hdfs", "viewfs");

  private final HadoopClients clients;

  HadoopStore(HadoopClients clients) {
    this.clients = clients;
  }

  void set(String key, String value) {
    clients.set(key, value);
  }

  /** The user's home on the configured default file system, unless that is the local one. */
  Optional<FilePath> home() throws IOException {
    FilePath root = FilePath.of(FileSystem.getDefaultUri(clients.configuration()));
    return root.isLocal() ? Optional.empty() : Optional.of(clients.home(root));
  }

  @Override
  public Optional<Entry> find(FilePath path) throws IOException {
    try {
      return Optional.of(entry(path, clients.of(path).getFileStatus(hadoop(path))));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }

  @Override
  public List<Entry> children(FilePath directory) throws IOException {
    List<Entry> entries = new ArrayList<>();
    for (FileStatus status : clients.of(directory).listStatus(hadoop(directory))) {
      entries.add(entry(directory.child(status.getPath().getName()), status));
    }
    return entries;
  }

  /** The NameNode sends a thousand files in one reply, blocks and all. */
  @Override
  public List<Entry> located(Entry fileOrDirectory) throws IOException {
    FilePath path = fileOrDirectory.path();
    if (!HDFS.contains(path.scheme())) {
      return FileStore.super.located(fileOrDirectory);
    }
    List<Entry> entries = new ArrayList<>();
    RemoteIterator<LocatedFileStatus> listing = clients.of(path).listLocatedStatus(hadoop(path));
    while (listing.hasNext()) {
      LocatedFileStatus status = listing.next();
      String name = status.getPath().getName();
      entries.add(entry(fileOrDirectory.isDirectory() ? path.child(name) : path, status));
    }
    return entries;
  }

  @Override
  public List<FilePath> childrenStartingWith(FilePath directory, String prefix) throws IOException {
    return children(directory).stream()
        .map(Entry::path)
        .filter(path -> path.name().startsWith(prefix))
        .toList();
  }

  /** Hadoop keeps symbolic links switched off, so every path is real. */
  @Override
  public FilePath realPath(FilePath path) {
    return path;
  }

  @Override
  public InputStream open(FilePath file, long offset) throws IOException {
    FSDataInputStream input = clients.of(file).open(hadoop(file));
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
    return clients.of(file).create(hadoop(file), /* overwrite= */ false);
  }

  @Override
  public void makeDirectories(FilePath directory) throws IOException {
    if (!clients.of(directory).mkdirs(hadoop(directory))) {
      throw new IOException("the file system refused");
    }
  }

  /** {@code FileSystem.rename} would move the source into a target that exists. */
  @Override
  public void rename(FilePath source, FilePath target) throws IOException {
    FileUtil.rename(clients.of(source), hadoop(source), hadoop(target), Options.Rename.NONE);
  }

  @Override
  public boolean renamesInOneStep(FilePath path) {
    return ATOMIC.contains(path.scheme());
  }

  @Override
  public void replace(FilePath source, FilePath target) throws IOException {
    FileSystem files = clients.of(source);
    files.setPermission(hadoop(source), files.getFileStatus(hadoop(target)).getPermission());
    FileUtil.rename(files, hadoop(source), hadoop(target), Options.Rename.OVERWRITE);
  }

  /** HDFS leases a file to one writer at a time, and ends the lease of one that has died. */
  @Override
  public Optional<Closeable> tryLock(FilePath file) throws IOException {
    if (!HDFS.contains(file.scheme())) {
      throw new IOException("the file system has no locks, which writing to a table needs");
    }
    try {
      return Optional.of(
          find(file).isPresent() ? clients.of(file).append(hadoop(file)) : create(file));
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

  /** Hadoop says false of a path that is already gone, too. */
  @Override
  public void delete(FilePath path) throws IOException {
    if (!clients.of(path).delete(hadoop(path), /* recursive= */ true) && find(path).isPresent()) {
      throw new IOException("the file system refused");
    }
  }

  @Override
  public boolean moveToTrash(FilePath path) throws IOException {
    return Trash.moveToAppropriateTrash(clients.of(path), hadoop(path), clients.configuration());
  }

  String runCommand(String name, List<String> arguments) throws IOException {
    CommandFactory commands = new CommandFactory(clients.configuration());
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
  public void close() throws IOException {
    clients.close();
  }

  private static Path hadoop(FilePath path) throws IOException {
    if (!path.isPossible()) {
      throw new IOException("Hadoop takes no colon in a name");
    }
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
