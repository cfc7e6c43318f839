package dev.duroc.catalog;

import dev.duroc.algebra.FileFormat;
import dev.duroc.diagnostic.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.calcite.sql.type.SqlTypeName;

/** Describes a table that {@code schema.sql} does not declare, from the first rows of its file. */
final class InferredTables {
  private InferredTables() {}

  static Table describe(DataDirectory directory, TableFiles files) {
    String first =
        files.withRows().stream().findFirst().orElseThrow(() -> TableErrors.empty(files));
    Sample sample =
        Sample.read(directory, first, files.delimiters(), files.mayHaveHeader(), Sample.FOR_TYPES);
    if (sample.rows().isEmpty()) {
      throw TableErrors.empty(files);
    }
    boolean trailingDelimiter = !files.extension().isEmpty() && sample.endsWithDelimiter();
    int width = sample.width() - (trailingDelimiter ? 1 : 0);
    List<SqlTypeName> below =
        IntStream.range(0, width).mapToObj(i -> sample.type(i, 1, sample.rows().size())).toList();
    boolean linesOfText = width == 1 && files.extension().equals("txt");
    boolean header = files.mayHaveHeader() && FirstRow.isHeader(sample, below, !linesOfText);
    if (header) {
      FirstRow.requireOnlyData(sample, below);
      Headers.requireInEveryFile(directory, files, sample);
    }
    List<String> names = names(header ? sample.firstRow() : Collections.nCopies(width, ""));
    List<Table.Column> columns = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      SqlTypeName type =
          header ? below.get(i) : TypeInference.widen(below.get(i), sample.type(i, 0, 1));
      ColumnType columnType =
          ColumnType.inferred(type == SqlTypeName.NULL ? SqlTypeName.VARCHAR : type);
      columns.add(new Table.Column(names.get(i), columnType, true, i, Span.NOWHERE));
    }
    FileFormat.Table format =
        new FileFormat.Table(
            (byte) sample.delimiter(), width, sample.quoted(), header, trailingDelimiter);
    return new Table(
        files.name(),
        files.path(),
        format,
        List.copyOf(columns),
        Table.Keys.NONE,
        sample.preview(header));
  }

  /** Numbers the columns that have no name, and those whose name an earlier one has. */
  private static List<String> names(List<String> header) {
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<String> names = new ArrayList<>();
    for (String written : header) {
      int number = names.size() + 1;
      String name = written.isEmpty() ? "column" + number : written;
      while (!taken.add(name)) {
        name += "_" + number;
      }
      names.add(name);
    }
    return names;
  }
}
