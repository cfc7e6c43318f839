package dev.duroc.session.result;

import dev.duroc.algebra.PhysicalType;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Exceptions;
import dev.duroc.diagnostic.Span;
import dev.duroc.runtime.CancellationToken;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a query or a DUMP. Values are held as {@link PhysicalType} says. */
public final class RowsResult implements Result {
  /** What asked for the rows, which decides how they are shown by default. */
  public enum Origin {
    QUERY,
    DUMP,
    /** A DUMP of a relation with no schema. The one column holds each whole row as a tuple. */
    SCHEMALESS_DUMP
  }

  /** Some of what a table says, in columns of its own. */
  public record Part(String caption, RowsResult rows) {}

  private final Origin origin;
  private final List<ResultColumn> columns;
  private final Iterator<@Nullable Object[]> rows;
  private final CancellationToken cancellation;
  private final Runnable release;
  private List<Part> parts = List.of();
  private boolean known;
  private Span statement = Span.NOWHERE;

  public RowsResult(
      Origin origin,
      List<ResultColumn> columns,
      Iterator<@Nullable Object[]> rows,
      CancellationToken cancellation,
      Runnable release) {
    this.cancellation = cancellation;
    this.origin = origin;
    this.columns = columns;
    this.rows = rows;
    this.release = release;
  }

  /** Rows that are known already. */
  public static RowsResult of(List<ResultColumn> columns, List<@Nullable Object[]> rows) {
    RowsResult table =
        new RowsResult(Origin.QUERY, columns, rows.iterator(), new CancellationToken(), () -> {});
    table.known = true;
    return table;
  }

  /** Whether the rows are a query's, and not what DESCRIBE or the like has to say. */
  public boolean isComputed() {
    return !known;
  }

  /** Names the statement to blame for a failure that has no place of its own. */
  public void blame(Span asker) {
    statement = asker;
  }

  public RowsResult inParts(List<Part> forPeople) {
    parts = List.copyOf(forPeople);
    return this;
  }

  /** What to show a person in place of the rows, as for ILLUSTRATE. Most tables have none. */
  public List<Part> parts() {
    return parts;
  }

  public Origin origin() {
    return origin;
  }

  public List<ResultColumn> columns() {
    return columns;
  }

  /** The next row, or null after the last. */
  public @Nullable Object @Nullable [] next() {
    cancellation.check();
    try {
      return Exceptions.explaining(() -> rows.hasNext() ? rows.next() : null);
    } catch (DurocException e) {
      throw e.diagnostic().code() == ErrorCode.CANCELLED ? e : e.orAt(statement);
    }
  }

  @Override
  public void close() {
    release.run();
  }
}
