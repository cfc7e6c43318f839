package dev.duroc.catalog;

import dev.duroc.catalog.survey.Opening;
import dev.duroc.catalog.survey.Option;
import dev.duroc.catalog.survey.ReadOptions;
import dev.duroc.catalog.survey.Row;
import dev.duroc.catalog.survey.TypeInference;
import java.util.List;
import org.apache.calcite.sql.type.SqlTypeName;

/** Tells whether the file of a declared table starts with the names of its columns. */
final class DeclaredHeaders {
  private DeclaredHeaders() {}

  /**
   * Whether a row holds every declared name.
   *
   * @throws DurocException if it does not, and yet is a header
   */
  static boolean isHeader(Opening opening, int index, Declaration table, ReadOptions options) {
    Row row = opening.rows().get(index);
    List<String> names = row.cells();
    List<Table.Column> columns = table.columns();
    List<Table.Column> missing =
        columns.stream().filter(column -> Columns.positions(names, column).isEmpty()).toList();
    for (Table.Column column : columns) {
      if (missing.isEmpty() && Columns.positions(names, column).size() > 1) {
        throw TableErrors.repeatedInHeader(opening, column);
      }
    }
    boolean someNames = missing.size() < columns.size();
    if (!missing.isEmpty()
        && (options.has(Option.HEADER)
            || !(options.has(Option.SKIP_HEADER) || holdsValues(row, columns, someNames)))) {
      throw TableErrors.headerMismatch(opening, row, missing.get(0));
    }
    return missing.isEmpty();
  }

  /** Whether a row is data, and not a header whose names differ from those declared. */
  private static boolean holdsValues(Row row, List<Table.Column> columns, boolean someNames) {
    boolean namesForValues = false;
    for (int i = 0; i < columns.size(); i++) {
      ColumnType type = columns.get(i).type();
      String cell = row.cell(i);
      if (type.name() != SqlTypeName.VARCHAR && !type.meansNull(cell)) {
        if (type.parse(cell) != null || TypeInference.isValue(cell)) {
          return true;
        }
        namesForValues |= Character.isLetter(cell.codePointAt(0));
      }
    }
    return !someNames && !namesForValues;
  }
}
