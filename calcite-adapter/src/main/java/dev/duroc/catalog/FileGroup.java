package dev.duroc.catalog;

import dev.duroc.algebra.FileScan;
import dev.duroc.catalog.sniffer.TypeInference;
import dev.duroc.sqllexer.Identifiers;
import dev.duroc.sqltype.LocalizedValue;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.type.SqlTypeName;

/** Files that have one layout, and the table that they would be by themselves. */
record FileGroup(Table table, List<DataDirectory.Entry> files) {
  /** The columns of several groups, by name, each with a type that holds the values of all. */
  static List<Table.Column> mergeColumns(List<FileGroup> groups) {
    List<Table.Column> merged = new ArrayList<>();
    Set<String> seenWithValues = new HashSet<>();
    for (FileGroup group : groups) {
      List<String> names = merged.stream().map(Table.Column::name).toList();
      for (Table.Column column : group.table.columns()) {
        int at =
            Identifiers.matching(column.name(), names).stream()
                .findFirst()
                .map(names::indexOf)
                .orElse(merged.size());
        if (at == merged.size()) {
          merged.add(new Table.Column(column.name(), column.type(), true, at, column.span()));
        }
        Table.Column known = merged.get(at);
        if (group.hasValues(column)) {
          ColumnType type =
              seenWithValues.add(known.name()) ? column.type() : widen(known.type(), column.type());
          merged.set(at, new Table.Column(known.name(), type, true, at, known.span()));
        }
      }
    }
    return merged;
  }

  /** Where a column of the whole table is in these files, and how it is written there. */
  FileScan.Column bind(Table.Column column) {
    Table.Column own = find(column.name()).orElse(null);
    if (own == null) {
      if (!column.nullable()) {
        throw CatalogErrors.lacksColumn(files.get(0).name(), column);
      }
      return new FileScan.Column(FileScan.Column.ABSENT, column.type(), column.span());
    }
    boolean ownNotation =
        hasValues(own)
            && own.type().notation().style() != LocalizedValue.Style.UNKNOWN
            && column.type().name() != SqlTypeName.VARCHAR;
    return new FileScan.Column(
        own.position(),
        ownNotation ? column.type().withNotation(own.type().notation()) : column.type(),
        column.span());
  }

  /** A column of these files that the table's inferred columns do not account for. */
  Optional<Table.Column> surprise(List<Table.Column> inferred) {
    return table.columns().stream()
        .filter(
            own ->
                Identifiers.matching(own.name(), inferred, Table.Column::name).stream()
                    .noneMatch(
                        column ->
                            !hasValues(own)
                                || (widen(column.type(), own.type()).name() == column.type().name()
                                    && !isOnlyBlank(column.type()))))
        .findFirst();
  }

  private Optional<Table.Column> find(String name) {
    return Identifiers.matching(name, table.columns(), Table.Column::name).stream().findFirst();
  }

  private boolean hasValues(Table.Column column) {
    return column.type().name() != SqlTypeName.VARCHAR
        || !table.sample().examples(column.position()).isEmpty();
  }

  /** Whether a column is text only because no value of it has been seen. */
  private static boolean isOnlyBlank(ColumnType type) {
    return type.name() == SqlTypeName.VARCHAR && type.inferred();
  }

  private static ColumnType widen(ColumnType left, ColumnType right) {
    SqlTypeName wider = TypeInference.widen(left.name(), right.name());
    return wider == SqlTypeName.VARCHAR
        ? ColumnType.of(SqlTypeName.VARCHAR)
        : wider == left.name() ? left : right;
  }
}
