package dev.duroc.storage.table;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.io.Closeables;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.StorageErrors;
import dev.duroc.storage.transaction.FileTransaction;
import dev.duroc.storage.transaction.StagedFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Replaces and deletes records of a table, in order of {@link RowId}. It rewrites only the parts
 * that hold them, and copies the other records of those parts byte for byte.
 */
public final class PartEditor implements AutoCloseable {
  private static final int BUFFER_BYTES = 64 << 10;

  private final TableFolder folder;
  private final FileTransaction files;
  private final byte delimiter;
  private final Map<Long, TableFolder.Part> parts;
  private final Map<FileEntry, StagedFile> rewritten = new LinkedHashMap<>();
  private @Nullable Rewrite current;

  public PartEditor(TableFolder folder, FileTransaction files, char delimiter) {
    this.folder = folder;
    this.files = files;
    this.delimiter = (byte) delimiter;
    folder.prepare(files);
    parts = Maps.uniqueIndex(folder.parts(), TableFolder.Part::number);
  }

  /** Puts a record, with its line break, in place of a row. No bytes delete the row. */
  public void replace(long rowId, byte[] record) {
    FileEntry part = requireNonNull(parts.get(RowId.part(rowId))).file();
    try {
      if (current == null || !current.part.equals(part)) {
        finishPart();
        current = new Rewrite(part);
      }
      current.copyUpTo(RowId.offset(rowId));
      current.skipRecord();
      current.target.write(record);
    } catch (IOException e) {
      throw StorageErrors.failed("read", part.path(), e);
    }
  }

  /**
   * Puts the rewritten parts in place. One that has become empty goes, unless it is the last one
   * left.
   */
  public void finish() {
    try {
      finishPart();
    } catch (IOException e) {
      throw StorageErrors.failed("read", folder.path(), e);
    }
    int left = parts.size();
    for (Map.Entry<FileEntry, StagedFile> part : rewritten.entrySet()) {
      if (part.getValue().size() == 0 && left > 1) {
        files.delete(part.getKey().path());
        left--;
      } else {
        part.getValue().install(part.getKey().path().name());
      }
    }
  }

  @Override
  public void close() {
    rewritten.values().forEach(StagedFile::close);
    if (current != null) {
      Closeables.closeQuietly(current.source);
    }
  }

  private void finishPart() throws IOException {
    if (current != null) {
      current.copyUpTo(Long.MAX_VALUE);
      current.source.close();
      current.target.finish();
      current = null;
    }
  }

  /** One pass over a part. */
  private final class Rewrite {
    final FileEntry part;
    final StagedFile target;
    final InputStream source;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private int position;
    private int limit;
    private long offset;

    Rewrite(FileEntry part) {
      this.part = part;
      target = files.create(folder.path(), List.of(part));
      checkState(rewritten.put(part, target) == null, "the rows are not in order");
      source = files.view().open(part.path());
    }

    void copyUpTo(long end) throws IOException {
      checkState(offset <= end, "the rows are not in order");
      while (offset < end && peek() >= 0) {
        int count = (int) Math.min(limit - position, end - offset);
        target.write(buffer, position, count);
        position += count;
        offset += count;
      }
    }

    /** As for the scanner, a quote counts only in a field that starts with one. */
    void skipRecord() throws IOException {
      boolean startsField = true;
      boolean quotedField = false;
      boolean inQuotes = false;
      for (int next = read(); next >= 0; next = read()) {
        quotedField = startsField ? next == '"' : quotedField;
        inQuotes ^= quotedField && next == '"';
        startsField = !inQuotes && next == delimiter;
        if (!inQuotes && (next == '\n' || (next == '\r' && peek() != '\n'))) {
          return;
        }
      }
    }

    private int read() throws IOException {
      int next = peek();
      if (next >= 0) {
        position++;
        offset++;
      }
      return next;
    }

    private int peek() throws IOException {
      if (position == limit) {
        position = 0;
        limit = Math.max(0, source.read(buffer));
      }
      return position == limit ? -1 : Byte.toUnsignedInt(buffer[position]);
    }
  }
}
