package dev.duroc.catalog;

import dev.duroc.algebra.FileFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.type.SqlTypeName;

/** Finds the columns that {@code schema.sql} declares for a table among the fields of its files. */
final class DeclaredTables {
  private DeclaredTables() {}

  static Table describe(DataDirectory directory, TableFiles files, Declaration declaration) {
    String delimiters =
        declaration.delimiter() == null ? files.delimiters() : declaration.delimiter().toString();
    Sample sample =
        files.withRows().isEmpty()
            ? new Sample(files.path(), delimiters.charAt(0), false, List.of(), false)
            : Sample.read(
                directory,
                files.withRows().get(0),
                delimiters,
                files.mayHaveHeader(),
                Sample.FOR_LAYOUT);
    List<Table.Column> columns = declaration.columns();
    boolean header = files.mayHaveHeader() && startsWithNames(sample, declaration);
    boolean trailingDelimiter = files.extension().equals("tbl");
    char delimiter = sample.delimiter();
    if (header) {
      Headers.requireInEveryFile(directory, files, sample);
      columns = columns.stream().map(c -> c.at(positions(sample, c).get(0))).toList();
    } else if (columns.size() == 1) {
      // The one column's text may hold what another file might use as a delimiter.
      delimiter = delimiters.charAt(0);
    }
    FileFormat.Table format =
        new FileFormat.Table(
            (byte) delimiter,
            header ? sample.width() : columns.size(),
            sample.quoted(),
            header,
            trailingDelimiter);
    return new Table(
        declaration.name(),
        files.path(),
        format,
        columns,
        declaration.keys(),
        sample.preview(header));
  }

  private static boolean startsWithNames(Sample sample, Declaration declaration) {
    List<Table.Column> columns = declaration.columns();
    List<Table.Column> missing =
        columns.stream().filter(column -> positions(sample, column).isEmpty()).toList();
    for (Table.Column column : columns) {
      if (missing.isEmpty() && positions(sample, column).size() > 1) {
        throw TableErrors.repeatedInHeader(sample, column);
      }
    }
    if (!missing.isEmpty() && !holdsValues(sample, columns, missing.size() < columns.size())) {
      throw TableErrors.headerMismatch(sample, missing.get(0));
    }
    return missing.isEmpty();
  }

  /** Whether the first row is data, and not a header whose names differ from those declared. */
  private static boolean holdsValues(Sample sample, List<Table.Column> columns, boolean someNames) {
    List<String> first = sample.firstRow();
    boolean namesForValues = false;
    for (int i = 0; i < Math.min(first.size(), columns.size()); i++) {
      ColumnType type = columns.get(i).type();
      if (type.name() != SqlTypeName.VARCHAR && !first.get(i).isEmpty()) {
        if (type.parse(first.get(i)) != null) {
          return true;
        }
        namesForValues |= Character.isLetter(first.get(i).codePointAt(0));
      }
    }
    return !someNames && !namesForValues;
  }

  private static List<Integer> positions(Sample sample, Table.Column column) {
    List<String> names = sample.firstRow();
    return IntStream.range(0, names.size())
        .filter(i -> names.get(i).equalsIgnoreCase(column.name()))
        .boxed()
        .toList();
  }
}
