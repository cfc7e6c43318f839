package dev.duroc.session.workspace;

import static java.util.Objects.requireNonNullElse;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.storage.AccessControl;
import dev.duroc.storage.FileStores;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.udf.spec.UdfHost;
import java.io.File;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Where a session is: its files, what it may do with them, and its working directories. */
public final class Workspace implements AutoCloseable {
  private final HostProcess host;
  private final Settings settings;
  private final AccessControl accessControl;
  private final List<File> siteFiles;
  private final Storage storage;
  private final FilePath data;
  private final FilePath home;
  private FilePath directory;

  public Workspace(SessionOptions options, Settings settings) {
    this.settings = settings;
    host = options.host();
    FileStores stores = new FileStores(host.environment(), options.settings());
    siteFiles = stores.siteFiles();
    FilePath local = FilePath.of(host.directory());
    Optional<FilePath> hadoopHome =
        options.target().hasLocalFiles() ? Optional.empty() : stores.hadoopHome();
    String written = options.data();
    data = hadoopHome.orElse(local).resolve(requireNonNullElse(written, "."));
    directory = data;
    if (options.trust() == TrustLevel.FULL) {
      accessControl = AccessControl.trusted();
      home = hadoopHome.orElseGet(() -> local.resolve(System.getProperty("user.home")));
    } else {
      AccessControl confined =
          written == null ? AccessControl.shut() : AccessControl.confinedTo(data);
      accessControl = options.trust() == TrustLevel.READ_ONLY ? confined.readOnly() : confined;
      home = data;
    }
    storage = new Storage(stores, accessControl);
    // A user's home on HDFS need not exist before the first STORE.
    if (written != null && !written.equals(".")) {
      try {
        requireDirectory(storage.existing(hadoopHome.orElse(local), data.toString()), written);
      } catch (DurocException e) {
        storage.close();
        throw e;
      }
    }
  }

  public HostProcess host() {
    return host;
  }

  public AccessControl accessControl() {
    return accessControl;
  }

  public Storage storage() {
    return storage;
  }

  /** What users' code gets to work with. */
  public UdfHost hosting() {
    return new UdfHost(
        accessControl,
        storage,
        localDirectory(),
        this::directory,
        host.environment(),
        siteFiles,
        settings::all,
        host.errors(),
        UnaryOperator.identity());
  }

  /** The directory that holds the tables. {@code cd} does not move it. */
  public FilePath data() {
    return data;
  }

  /** Where relative paths to data start. */
  public FilePath directory() {
    return directory;
  }

  /** Where programs run, and where relative paths to scripts and to "local" files start. */
  public FilePath localDirectory() {
    return data.isLocal() ? data : FilePath.of(host.directory());
  }

  /** Changes the working directory; with no path, to the user's home. */
  public void changeDirectory(Optional<String> written) {
    directory =
        written.map(path -> requireDirectory(storage.existing(directory, path), path)).orElse(home);
  }

  /** Refuses to let go of the working directory, or of a folder that holds it. */
  public void checkMayDelete(FileEntry entry) {
    if (directory.startsWith(entry.path())) {
      throw Diagnostic.error(ErrorCode.COMMAND_FAILED, "`" + entry.path() + "` was not deleted")
          .because("the working directory is in it, which often means that a parameter was empty")
          .fix("if you mean it, `cd` out of it first")
          .toException();
    }
  }

  /** Reads a script or a file of parameters. */
  public Source read(FilePath base, String written) {
    FileEntry file = storage.existing(base, written);
    if (file.isDirectory()) {
      throw Diagnostic.error(ErrorCode.IO, "`" + written + "` is a folder, not a file")
          .toException();
    }
    return SourceReader.read(written, storage.open(file.path()));
  }

  private static FilePath requireDirectory(FileEntry entry, String written) {
    if (!entry.isDirectory()) {
      throw Diagnostic.error(ErrorCode.IO, "`" + written + "` is a file, not a folder")
          .fix("name the folder that holds it")
          .toException();
    }
    return entry.path();
  }

  @Override
  public void close() {
    storage.close();
  }
}
