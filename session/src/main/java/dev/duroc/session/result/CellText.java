package dev.duroc.session.result;

import dev.duroc.value.PigValueFormatter;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Formats the values of a row as strings. */
public final class CellText {
  private CellText() {}

  public static List<@Nullable String> of(RowsResult table, @Nullable Object[] row) {
    List<@Nullable String> cells = new ArrayList<>(row.length);
    for (int i = 0; i < row.length; i++) {
      Object value = row[i];
      cells.add(value == null ? null : table.text(i, value));
    }
    return cells;
  }

  /** Like {@link #of}, but a row with no schema yields one cell for each of its fields. */
  public static List<@Nullable String> spread(RowsResult table, @Nullable Object[] row) {
    if (table.origin() != RowsResult.Origin.SCHEMALESS_DUMP || !(row[0] instanceof Tuple whole)) {
      return of(table, row);
    }
    List<@Nullable String> cells = new ArrayList<>(whole.size());
    whole.fields().forEach(field -> cells.add(field == null ? null : PigValueFormatter.of(field)));
    return cells;
  }

  public static List<@Nullable String> names(RowsResult table) {
    return new ArrayList<>(table.columns().stream().map(ResultColumn::name).toList());
  }
}
