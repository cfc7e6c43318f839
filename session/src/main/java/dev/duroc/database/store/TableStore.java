package dev.duroc.database.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.duroc.catalog.DirectoryCatalog;
import dev.duroc.catalog.DirectorySchema;
import dev.duroc.catalog.QualifiedNames;
import dev.duroc.catalog.SchemaFile;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.sqlparser.SqlParser;
import dev.duroc.sqlparser.tree.ViewDefinition;
import dev.duroc.storage.AccessControl;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.StorageErrors;
import dev.duroc.storage.transaction.FileOverlay;
import dev.duroc.storage.transaction.FileTransaction;
import dev.duroc.storage.transaction.StoredForm;
import dev.duroc.storage.transaction.WriteLock;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A directory of tables, and the changes that this session's transaction has made to it. Its
 * catalog and its storage show those changes or, if there are none, what was last committed.
 */
public final class TableStore {
  private static final String BYTE_ORDER_MARK = "\uFEFF";
  private static final long MAX_PENDING_BYTES = 4 << 20;

  /** The changes up to some point, to which the store can return. */
  public static final class Savepoint {
    static final Savepoint START = new Savepoint(FileTransaction.State.EMPTY, ImmutableMap.of());

    private final FileTransaction.State files;
    private final ImmutableMap<FilePath, PendingRecords> pending;

    private Savepoint(FileTransaction.State files, ImmutableMap<FilePath, PendingRecords> pending) {
      this.files = files;
      this.pending = pending;
    }
  }

  private final Storage disk;
  private final Storage storage;
  private final FilePath root;
  private final boolean persistent;
  private final CommittedState committed;
  private final DirectoryCatalog catalog;
  private final Map<FilePath, WriteLock> locks = new LinkedHashMap<>();
  private volatile @Nullable FileTransaction files;
  private ImmutableMap<FilePath, PendingRecords> pending = ImmutableMap.of();

  TableStore(
      Storage disk, FilePath root, Supplier<Map<String, String>> settings, boolean persistent) {
    this.disk = disk;
    this.root = root;
    this.persistent = persistent;
    this.committed = new CommittedState(disk, root);
    this.storage = FileOverlay.over(disk, this::overlay);
    this.catalog =
        new DirectoryCatalog(
            new StorageDataDirectory(
                storage,
                root,
                settings,
                () -> Optional.of(disk).filter(unused -> persistent && !isWriting())));
  }

  public DirectoryCatalog catalog() {
    return catalog;
  }

  /** The files as this session sees them. They can only be read. */
  public Storage storage() {
    return storage;
  }

  /** The files as they are stored. */
  public Storage disk() {
    return disk;
  }

  public FilePath root() {
    return root;
  }

  /** Whether the store outlives the session, and so may be shared with other processes. */
  public boolean isPersistent() {
    return persistent;
  }

  public CommittedState committed() {
    return committed;
  }

  /** Whether a transaction is changing the store. May be called from any thread. */
  public boolean isWriting() {
    return files != null;
  }

  public boolean hasChanges() {
    return !pending.isEmpty() || !overlay().isEmpty();
  }

  public FileTransaction files() {
    return requireNonNull(files, "the store is not locked");
  }

  public FileOverlay overlay() {
    FileTransaction own = files;
    return own != null ? own.overlay() : persistent ? committed.overlay() : FileOverlay.EMPTY;
  }

  /** Takes the lock, so that no other session can change the store until this transaction ends. */
  void begin(WriteLock.Waiter waiter) {
    if (!persistent) {
      files = FileTransaction.temporary(disk, root);
      return;
    }
    if (disk.find(root).isEmpty()) {
      disk.makeDirectories(root);
    }
    StoredForm form = StoredForm.migrate(disk, root, this::viewsWithQualifiers);
    locks.put(root, WriteLock.acquire(disk, root, waiter));
    try {
      files = FileTransaction.durable(disk, root, form);
    } finally {
      if (files == null) {
        end();
      }
    }
    catalog.refresh();
  }

  /**
   * Also keeps out the sessions whose data directory is a schema's own folder, if there have been
   * any.
   */
  void lock(DirectorySchema schema, WriteLock.Waiter waiter) {
    FilePath folder = folderOf(schema);
    if (persistent && !locks.containsKey(folder) && WriteLock.wasTakenIn(disk, folder)) {
      locks.put(folder, WriteLock.acquire(disk, folder, waiter));
      catalog.refresh();
    }
  }

  /** Adds a few records to a table. They are written by the next {@link #flush}. */
  public void append(WriteTarget target, byte[] records) {
    PendingRecords all = PendingRecords.add(pending.get(target.path()), target, records);
    pending =
        pending.size() == 1 && pending.containsKey(target.path())
            ? ImmutableMap.of(target.path(), all)
            : ImmutableMap.<FilePath, PendingRecords>builder()
                .putAll(pending)
                .put(target.path(), all)
                .buildKeepingLast();
    if (all.bytes() > MAX_PENDING_BYTES) {
      flush();
    }
  }

  /** Writes the pending records to staged files, where queries can read them. */
  void flush() {
    for (PendingRecords records : pending.values()) {
      records.write();
      pending =
          ImmutableMap.copyOf(
              Maps.filterKeys(pending, folder -> !folder.equals(records.target().path())));
    }
  }

  Savepoint savepoint() {
    return files == null ? Savepoint.START : new Savepoint(files.state(), pending);
  }

  void rollbackTo(Savepoint savepoint) {
    if (files != null) {
      files.rollbackTo(savepoint.files);
      pending = savepoint.pending;
      catalog.refresh();
    }
  }

  /** Deletes the staged files that neither the present state nor any of the savepoints needs. */
  void collectGarbage(List<Savepoint> savepoints) {
    if (files != null) {
      files.collectGarbage(Lists.transform(savepoints, savepoint -> savepoint.files));
    }
  }

  void commit(Consumer<Diagnostic> warnings) {
    if (files != null) {
      flush();
      files().commit(warnings);
    }
  }

  /** Discards what has not been committed, and releases the lock. */
  void end() {
    try {
      if (files != null) {
        files.rollback();
      }
    } finally {
      files = null;
      pending = ImmutableMap.of();
      committed.expire();
      locks.values().forEach(WriteLock::close);
      locks.clear();
    }
  }

  /** Rewrites a schema's {@code schema.sql}. */
  public void save(DirectorySchema schema, SchemaFile changed) {
    SchemaFile old = schema.declarations();
    if (!changed.text().equals(old.text())) {
      FilePath file = root.resolve(old.name());
      storage.checkAccess(file, AccessControl.Access.WRITE);
      files().write(file, (prefix(file, old) + changed.text()).getBytes(UTF_8));
      schema.expect(changed);
    }
  }

  public FilePath folderOf(DirectorySchema schema) {
    return schema.folder().isEmpty() ? root : root.child(schema.folder());
  }

  /**
   * The byte order mark that precedes the file's text, if any. Fails if writing the text back would
   * change the file.
   */
  private String prefix(FilePath file, SchemaFile schema) {
    if (storage.find(file).isEmpty()) {
      return "";
    }
    try (InputStream content = storage.open(file)) {
      byte[] bytes = content.readAllBytes();
      return Stream.of("", BYTE_ORDER_MARK)
          .filter(prefix -> Arrays.equals(bytes, (prefix + schema.text()).getBytes(UTF_8)))
          .findFirst()
          .orElseThrow(() -> WriteErrors.schemaNotUtf8(schema));
    } catch (IOException e) {
      throw StorageErrors.failed("read", file, e);
    }
  }

  private Set<String> viewsWithQualifiers() {
    return catalog.defaultSchema().declarations().views().stream()
        .filter(view -> view.script() == null && hasQualifier(view))
        .map(view -> view.name().unquoted())
        .collect(toSet());
  }

  private static boolean hasQualifier(ViewDefinition view) {
    try {
      return SqlParser.query(view.query()).tables().stream()
          .flatMap(table -> table.qualifiers().stream())
          .anyMatch(part -> !QualifiedNames.isReserved(part.unquoted()));
    } catch (DurocException unparsable) {
      return true;
    }
  }
}
