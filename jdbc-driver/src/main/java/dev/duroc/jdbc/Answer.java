package dev.duroc.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.session.Result;
import dev.duroc.session.Table;
import dev.duroc.session.Text;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.TimeZone;
import java.util.function.Supplier;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** One result of a statement, handed to Avatica a frame of rows at a time. */
final class Answer implements AutoCloseable {
  private final Result result;
  private final Meta.Signature signature;
  private final Supplier<@Nullable List<@Nullable Object>> nextRow;
  private final long maxRows;
  private long rowsRead;

  /** Reads up to {@code maxRows} rows, or all of them if it is not positive. */
  Answer(String sql, Result result, long maxRows, TimeZone zone) {
    this.result = result;
    this.maxRows = maxRows > 0 ? maxRows : Long.MAX_VALUE;
    if (result instanceof Table table) {
      List<JdbcType> types = table.columns().stream().map(c -> JdbcType.of(c.type())).toList();
      signature = Signatures.of(sql, table.columns(), List.of());
      nextRow = () -> nextRow(table, types, zone);
    } else {
      Text text = (Text) result;
      Iterator<String> lines =
          new BufferedReader(new InputStreamReader(text.content(), UTF_8)).lines().iterator();
      signature = Signatures.ofText(sql, text.title());
      nextRow = () -> lines.hasNext() ? Arrays.asList(lines.next()) : null;
    }
  }

  Meta.Signature signature() {
    return signature;
  }

  /** The next rows. After the last of them the result is closed. */
  Meta.Frame fetch(int mostRows) {
    long offset = rowsRead;
    List<Object> rows = new ArrayList<>();
    while (rows.size() < mostRows) {
      List<@Nullable Object> row = rowsRead < maxRows ? nextRow.get() : null;
      if (row == null) {
        close();
        return Meta.Frame.create(offset, true, rows);
      }
      rows.add(row);
      rowsRead++;
    }
    return Meta.Frame.create(offset, false, rows);
  }

  @Override
  public void close() {
    result.close();
  }

  private static @Nullable List<@Nullable Object> nextRow(
      Table table, List<JdbcType> types, TimeZone zone) {
    @Nullable Object[] row = table.next();
    if (row == null) {
      return null;
    }
    List<@Nullable Object> converted = new ArrayList<>(row.length);
    for (int i = 0; i < row.length; i++) {
      Object value = row[i];
      converted.add(
          value == null ? null : types.get(i).convert(value, table.columns().get(i), zone));
    }
    return converted;
  }
}
