package dev.duroc.catalog;

import dev.duroc.algebra.FileFormat;
import dev.duroc.diagnostic.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.sql.type.SqlTypeName;

/** Describes a table that {@code schema.sql} does not declare, from the first rows of its file. */
final class InferredTables {
  private static final Pattern DECIMAL_COMMA = Pattern.compile("\\s*-?[\\d.]++,\\d++\\s*");
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

  private InferredTables() {}

  static Table describe(DataDirectory directory, TableFiles files) {
    String first =
        files.withRows().stream().findFirst().orElseThrow(() -> TableErrors.empty(files));
    Sample sample =
        Sample.read(directory, first, files.delimiters(), files.mayHaveHeader(), Sample.FOR_TYPES);
    if (sample.rows().isEmpty()) {
      throw TableErrors.empty(files);
    }
    boolean trailingDelimiter = files.extension().equals("tbl") && sample.endsWithDelimiter();
    int width = sample.width() - (trailingDelimiter ? 1 : 0);
    List<SqlTypeName> below = IntStream.range(0, width).mapToObj(i -> type(sample, i, 1)).toList();
    boolean header = files.mayHaveHeader() && startsWithNames(sample, below, files);
    if (header) {
      Headers.requireInEveryFile(directory, files, sample);
    }
    List<String> names = names(header ? sample.firstRow() : Collections.nCopies(width, ""));
    List<Table.Column> columns = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      SqlTypeName type =
          header
              ? below.get(i)
              : TypeInference.widen(below.get(i), TypeInference.of(sample.rows().get(0).get(i)));
      refuseDecimalCommas(sample, i, names.get(i));
      ColumnType columnType =
          ColumnType.inferred(type == SqlTypeName.NULL ? SqlTypeName.VARCHAR : type);
      columns.add(new Table.Column(names.get(i), columnType, true, i, Span.NOWHERE));
    }
    FileFormat.Table format =
        new FileFormat.Table(
            (byte) sample.delimiter(), width, sample.quoted(), header, trailingDelimiter);
    return new Table(files.name(), files.path(), format, List.copyOf(columns), Table.Keys.NONE);
  }

  private static SqlTypeName type(Sample sample, int column, int firstRow) {
    return TypeInference.of(sample.rows().stream().skip(firstRow).map(row -> row.get(column)));
  }

  /** Whether the first row is a header, which it is unless it is plainly data. */
  private static boolean startsWithNames(Sample sample, List<SqlTypeName> below, TableFiles files) {
    List<String> first = sample.firstRow();
    if (isTitle(sample)) {
      throw TableErrors.title(sample);
    }
    boolean anyValue = false;
    for (int i = 0; i < below.size(); i++) {
      SqlTypeName own = TypeInference.of(sample.rows().get(0).get(i));
      if (own == SqlTypeName.VARCHAR && isValue(below.get(i))) {
        return true;
      }
      anyValue |= isValue(own) && TypeInference.widen(own, below.get(i)) != SqlTypeName.VARCHAR;
    }
    boolean linesOfText = sample.width() == 1 && files.extension().equals("txt");
    return anyValue ? endsWithRunOfYears(first) : !linesOfText;
  }

  /** A spreadsheet pads a title with delimiters, so that it passes for a header of one name. */
  private static boolean isTitle(Sample sample) {
    List<String> first = sample.firstRow();
    return sample.width() > 1
        && sample.rows().size() > 1
        && first.stream().skip(1).allMatch(String::isEmpty)
        && !isValue(TypeInference.of(first.get(0)));
  }

  /** A header such as {@code country,2021,2022}. */
  private static boolean endsWithRunOfYears(List<String> row) {
    List<Integer> years =
        row.stream().filter(YEAR.asMatchPredicate()).map(Integer::valueOf).toList();
    return years.size() > 1
        && years.size() == row.stream().filter(name -> isValue(TypeInference.of(name))).count()
        && IntStream.range(1, years.size()).allMatch(i -> years.get(i) == years.get(i - 1) + 1);
  }

  private static boolean isValue(SqlTypeName type) {
    return type != SqlTypeName.VARCHAR && type != SqlTypeName.NULL;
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

  /** As text, {@code 9,5} would sort above {@code 10,5}. */
  private static void refuseDecimalCommas(Sample sample, int column, String name) {
    if (sample.delimiter() != ';') {
      return;
    }
    List<String> texts =
        sample.rows().stream()
            .skip(1)
            .map(row -> Objects.toString(row.get(column), "0"))
            .filter(field -> !isValue(TypeInference.of(field)))
            .toList();
    if (!texts.isEmpty() && texts.stream().allMatch(DECIMAL_COMMA.asMatchPredicate())) {
      throw TableErrors.decimalCommas(sample.file(), name, texts.get(0));
    }
  }
}
