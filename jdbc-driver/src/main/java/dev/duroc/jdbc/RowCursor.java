package dev.duroc.jdbc;

import dev.duroc.jdbc.meta.SqlExceptions;
import java.sql.SQLException;
import java.util.Calendar;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.util.ArrayImpl;
import org.apache.calcite.avatica.util.Cursor;
import org.jspecify.annotations.Nullable;

/** A cursor over a result, which holds one frame at a time. */
final class RowCursor implements Cursor {
  /** The source of the frames that follow a result's first. */
  interface FrameFetcher {
    FrameFetcher NONE = (offset, rowLimit) -> Meta.Frame.EMPTY;

    Meta.Frame fetch(long offset, long rowLimit) throws SQLException;

    /** Signals that the remaining rows are not needed. */
    default void abandon() {}
  }

  private final FrameFetcher fetcher;
  private final long maxRows;
  private final int maxFieldSize;
  private Iterator<Object> rows;
  private boolean lastFrame;
  private long rowsRead;
  private @Nullable List<?> row;
  private boolean wasNull;

  /** A limit of 0 means no limit. */
  RowCursor(Meta.Frame first, FrameFetcher fetcher, long maxRows, int maxFieldSize) {
    this.fetcher = fetcher;
    this.maxRows = maxRows > 0 ? maxRows : Long.MAX_VALUE;
    this.maxFieldSize = maxFieldSize > 0 ? maxFieldSize : Integer.MAX_VALUE;
    rows = first.rows.iterator();
    lastFrame = first.done;
  }

  boolean isOnRow() {
    return row != null;
  }

  boolean hasNext() throws SQLException {
    if (rowsRead == maxRows) {
      close();
    }
    while (!rows.hasNext() && !lastFrame) {
      Meta.Frame frame = fetcher.fetch(rowsRead, maxRows - rowsRead);
      rows = frame.rows.iterator();
      lastFrame = frame.done;
    }
    return rows.hasNext();
  }

  @Override
  public boolean next() throws SQLException {
    row = null;
    if (!hasNext()) {
      return false;
    }
    row = (List<?>) rows.next();
    rowsRead++;
    return true;
  }

  @Nullable Object read(int column) throws SQLException {
    if (row == null) {
      throw SqlExceptions.of("24000", "the result is not on a row; call `next` first");
    }
    Object value = row.get(column);
    wasNull = value == null;
    return value instanceof String text && text.length() > maxFieldSize
        ? text.substring(
            0, maxFieldSize - (Character.isLowSurrogate(text.charAt(maxFieldSize)) ? 1 : 0))
        : value;
  }

  @Override
  public boolean wasNull() {
    return wasNull;
  }

  @Override
  public List<Accessor> createAccessors(
      List<ColumnMetaData> columns, Calendar calendar, ArrayImpl.Factory unused) {
    return columns.stream()
        .<Accessor>map(column -> new ColumnAccessor(this, column, calendar.getTimeZone()))
        .toList();
  }

  @Override
  public void close() {
    rows = Collections.emptyIterator();
    if (!lastFrame) {
      lastFrame = true;
      fetcher.abandon();
    }
  }
}
