package dev.duroc.storage;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ImmutableSet;
import dev.duroc.catalog.sniffer.ReadOption;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.FileStore;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The one place that decides what a session may touch. A trusted session may do all that its user
 * may. A confined one stays among the visible files of its data directory, and runs no code. A
 * read-only one is confined, and changes no file either.
 */
public final class AccessControl implements Serializable {
  private static final long serialVersionUID = 1;

  /** The settings that a confined session may change. Others can name files, hosts or classes. */
  private static final Set<String> HARMLESS_SETTINGS =
      Set.of(
          "debug",
          "default_parallel",
          "job.name",
          "job.priority",
          "opt.multiquery",
          "pig.datetime.default.tz",
          "pig.exec.mapPartAgg",
          "pig.import.search.path",
          "pig.optimizer.rules.disabled",
          "stop.on.failure");

  private static final String HOW_TO_TRUST =
      "use the command line, or the connection property `trusted=true` on an embedded connection";

  /** What is about to be done with a path. */
  public enum Access {
    READ,
    /** Reading a hidden file that describes the data beside it, and that no user named. */
    READ_METADATA,
    WRITE
  }

  private final boolean trusted;
  private final @Nullable FilePath directory;
  private final boolean writable;
  private volatile @Nullable ImmutableSet<FilePath> onlyFiles;

  private AccessControl(boolean trusted, @Nullable FilePath directory, boolean writable) {
    this.trusted = trusted;
    this.writable = writable;
    this.directory = directory;
  }

  public static AccessControl trusted() {
    return new AccessControl(true, null, true);
  }

  public static AccessControl confinedTo(FilePath dataDirectory) {
    return new AccessControl(false, dataDirectory, true);
  }

  /** The gate of a confined session that has no data directory, and so no files at all. */
  public static AccessControl shut() {
    return new AccessControl(false, null, true);
  }

  /** The same confinement, with no writing. */
  public AccessControl readOnly() {
    return new AccessControl(false, directory, false);
  }

  /** From now on, lets a confined session see only these files, and the folders that hold them. */
  public void narrowTo(Set<FilePath> files) {
    checkState(!trusted && onlyFiles == null);
    Set<FilePath> visible = new HashSet<>();
    for (FilePath file : files) {
      for (FilePath path = file; !path.names().isEmpty() && visible.add(path); ) {
        path = path.parent();
      }
    }
    onlyFiles = ImmutableSet.copyOf(visible);
  }

  /** Refuses to write any file for a user, unless the session may. */
  public void admitWriting() {
    if (!writable) {
      throw Diagnostic.error(ErrorCode.READ_ONLY, "nothing can be written here")
          .because("this session is read-only, so it has no temporary tables either")
          .fix("name a result with WITH or a Pig alias; a server writes only with `--allow-write`")
          .toException();
    }
  }

  /**
   * Refuses to run a program or a user's class, unless the session is trusted.
   *
   * @param what the construct that asks, such as {@code "`sh`"}
   */
  public void admitCode(String what) {
    if (!trusted) {
      throw refusal(what + " is not allowed here", "this session cannot run commands or load code");
    }
  }

  /** Whether {@link #admitCode} would let code run. */
  public boolean admitsCode() {
    return trusted;
  }

  public void admitSetting(String key) {
    if (!trusted && !HARMLESS_SETTINGS.contains(key) && !key.startsWith(ReadOption.PREFIX)) {
      throw refusal(
          "setting `" + key + "` is not allowed here",
          "this session may set "
              + String.join(", ", new TreeSet<>(HARMLESS_SETTINGS))
              + " and "
              + ReadOption.PREFIX
              + "*");
    }
  }

  /** Checks a path as it was written, while its {@code ..} can still be seen. */
  void admitSteps(List<String> steps) {
    if (!trusted && steps.contains("..")) {
      throw refusal("`..` is not allowed in a path here", "this session keeps to its directory");
    }
  }

  void admit(FilePath path, Access access, FileStores stores) throws IOException {
    if (trusted) {
      return;
    }
    if (access == Access.WRITE) {
      admitWriting();
    }
    if (directory == null) {
      throw refusal("no file can be used here", "this session has no data directory");
    }
    if (access == Access.READ_METADATA) {
      admit(path.parent(), Access.READ, stores);
      FileStore store = stores.of(directory);
      FilePath real = store.realPath(path);
      requireVisibleInside(
          store.realPath(directory), real.name().equals(path.name()) ? real.parent() : real, path);
      return;
    }
    // The name comes first, so that nothing outside is looked at, let alone another host.
    requireVisibleInside(directory, path, path);
    Set<FilePath> visible = onlyFiles;
    if (visible != null && !visible.contains(path) && stores.of(directory).find(path).isPresent()) {
      // A glob may have found the file, so its name is not given away.
      throw Diagnostic.error(ErrorCode.FORBIDDEN, "this path leads to a file that is no table's")
          .because("an answer may read the files of the tables, and nothing else")
          .fix("LOAD the file of a table, or the table itself with HCatLoader")
          .toException();
    }
    if (access == Access.WRITE && path.equals(directory)) {
      throw refusal("the data directory itself cannot be changed", "only what is in it can");
    }
    FileStore store = stores.of(directory);
    requireVisibleInside(store.realPath(directory), store.realPath(path), path);
  }

  private static void requireVisibleInside(FilePath directory, FilePath path, FilePath named) {
    String verb = path.equals(named) ? "is" : "leads";
    if (!path.startsWith(directory)) {
      throw refusal(
          "`" + named + "` " + verb + " outside the data directory",
          "this session keeps to its directory");
    }
    if (path.namesBelow(directory).stream().anyMatch(FilePath::isHidden)) {
      throw refusal(
          "`" + named + "` is hidden", "this session cannot use names that start with `.` or `_`");
    }
  }

  private static DurocException refusal(String summary, String why) {
    return Diagnostic.error(ErrorCode.FORBIDDEN, summary)
        .because(why)
        .fix(HOW_TO_TRUST)
        .toException();
  }
}
