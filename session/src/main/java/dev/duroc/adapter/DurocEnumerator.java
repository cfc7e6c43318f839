package dev.duroc.adapter;

import dev.duroc.algebra.PhysicalType;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Exceptions;
import dev.duroc.diagnostic.Source;
import dev.duroc.session.Session;
import dev.duroc.session.result.ResultColumn;
import dev.duroc.session.result.RowsResult;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.calcite.linq4j.Enumerator;
import org.jspecify.annotations.Nullable;

/** Enumerates the rows of a Duroc query for Calcite. Closing the enumerator stops the query. */
final class DurocEnumerator implements Enumerator<@Nullable Object[]> {
  private final Session session;
  private final String query;
  private final List<DurocColumn> columns;
  private final BooleanSupplier cancelled;
  private @Nullable RowsResult rows;
  private @Nullable Object[] current = {};

  DurocEnumerator(
      Session session, String query, List<DurocColumn> columns, BooleanSupplier cancelled) {
    this.session = session;
    this.query = query;
    this.columns = columns;
    this.cancelled = cancelled;
  }

  @Override
  public boolean moveNext() {
    try {
      if (cancelled.getAsBoolean()) {
        throw Exceptions.cancelled();
      }
      @Nullable Object[] row = open().next();
      if (row == null) {
        return false;
      }
      current = new Object[columns.size()];
      for (int i = 0; i < current.length; i++) {
        Object value = row[i];
        current[i] = value == null ? null : columns.get(i).convert(value);
      }
      return true;
    } catch (DurocException e) {
      close();
      throw e;
    }
  }

  @Override
  public @Nullable Object[] current() {
    return current;
  }

  @Override
  public void reset() {
    close();
  }

  @Override
  public void close() {
    if (rows != null) {
      rows.close();
      rows = null;
    }
  }

  private RowsResult open() {
    if (rows == null) {
      // Calcite has no way to report warnings.
      rows =
          (RowsResult) session.start(new Source("scan", query), warning -> {}).next().orElseThrow();
      for (int i = 0; i < columns.size(); i++) {
        ResultColumn planned = columns.get(i).column();
        if (PhysicalType.of(planned.type()) != PhysicalType.of(rows.columns().get(i).type())
            || planned.type().getSqlTypeName() != rows.columns().get(i).type().getSqlTypeName()) {
          throw Diagnostic.error(
                  ErrorCode.INFERENCE_MISMATCH,
                  "`" + planned.name() + "` is not of the type that Calcite was told")
              .because(
                  "the file has changed, or its later rows do not fit what its first suggested")
              .fix("run the query again, or declare the table in `schema.sql`")
              .toException();
        }
      }
    }
    return rows;
  }
}
