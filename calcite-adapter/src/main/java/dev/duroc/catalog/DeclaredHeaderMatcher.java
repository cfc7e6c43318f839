package dev.duroc.catalog;

import dev.duroc.catalog.sniffer.CsvSample;
import dev.duroc.catalog.sniffer.ReadOption;
import dev.duroc.catalog.sniffer.ReadOptions;
import dev.duroc.catalog.sniffer.SampledRow;
import dev.duroc.catalog.sniffer.TypeInference;
import java.util.List;
import org.apache.calcite.sql.type.SqlTypeName;

/** Detects whether the file of a declared table starts with a header of its column names. */
final class DeclaredHeaderMatcher {
  private DeclaredHeaderMatcher() {}

  /**
   * Whether a row contains every declared column name.
   *
   * @throws DurocException if it does not, but is nevertheless a header
   */
  static boolean isHeader(CsvSample sample, int index, TableDefinition table, ReadOptions options) {
    SampledRow row = sample.rows().get(index);
    List<String> names = row.cells();
    List<Table.Column> columns = table.columns();
    List<Table.Column> missing =
        columns.stream()
            .filter(column -> ColumnInference.positions(names, column).isEmpty())
            .toList();
    for (Table.Column column : columns) {
      if (missing.isEmpty() && ColumnInference.positions(names, column).size() > 1) {
        throw CatalogErrors.repeatedInHeader(sample, column);
      }
    }
    boolean someNames = missing.size() < columns.size();
    if (!missing.isEmpty()
        && (options.has(ReadOption.HEADER)
            || !(options.has(ReadOption.SKIP_HEADER) || isDataRow(row, columns, someNames)))) {
      throw CatalogErrors.headerMismatch(sample, row, missing.get(0));
    }
    return missing.isEmpty();
  }

  /**
   * Returns a definition with only the columns that a row names, if the row is a header of some.
   */
  static TableDefinition withColumnsIn(SampledRow row, TableDefinition table) {
    TableDefinition named =
        table.withOnly(column -> !ColumnInference.positions(row.cells(), column).isEmpty());
    return named.columns().isEmpty() || isDataRow(row, table.columns(), /* someNames= */ true)
        ? table
        : named;
  }

  /** Whether a row is data, and not a header whose names differ from those declared. */
  private static boolean isDataRow(SampledRow row, List<Table.Column> columns, boolean someNames) {
    boolean namesForValues = false;
    for (int i = 0; i < columns.size(); i++) {
      ColumnType type = columns.get(i).type();
      String cell = row.cell(i);
      if (type.name() != SqlTypeName.VARCHAR && !type.meansNull(cell)) {
        if (type.parse(cell) != null || TypeInference.isTypedValue(cell)) {
          return true;
        }
        namesForValues |= Character.isLetter(cell.codePointAt(0));
      }
    }
    return !someNames && !namesForValues;
  }
}
