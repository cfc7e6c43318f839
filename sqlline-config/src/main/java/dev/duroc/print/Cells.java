package dev.duroc.print;

import dev.duroc.session.result.Column;
import dev.duroc.session.result.Table;
import dev.duroc.value.Tuple;
import dev.duroc.value.ValueText;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of a row as text. */
public final class Cells {
  private Cells() {}

  public static List<@Nullable String> of(Table table, @Nullable Object[] row) {
    List<@Nullable String> cells = new ArrayList<>(row.length);
    for (int i = 0; i < row.length; i++) {
      Object value = row[i];
      cells.add(value == null ? null : table.columns().get(i).text(value));
    }
    return cells;
  }

  /** As {@link #of}, but a row with no schema gives a cell for each field that it has. */
  static List<@Nullable String> spread(Table table, @Nullable Object[] row) {
    if (table.origin() != Table.Origin.SCHEMALESS_DUMP || !(row[0] instanceof Tuple whole)) {
      return of(table, row);
    }
    List<@Nullable String> cells = new ArrayList<>(whole.size());
    whole.fields().forEach(field -> cells.add(field == null ? null : ValueText.of(field)));
    return cells;
  }

  static List<@Nullable String> names(Table table) {
    return new ArrayList<>(table.columns().stream().map(Column::name).toList());
  }
}
