package dev.duroc.catalog;

import com.google.common.base.CharMatcher;
import dev.duroc.catalog.survey.Evidence;
import dev.duroc.catalog.survey.Survey;
import dev.duroc.catalog.survey.TypeInference;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqltext.Readings;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.sql.type.SqlTypeName;

/** Makes a table's columns from what a {@link Survey} found in their fields. */
final class Columns {
  private final Survey survey;
  private final char delimiter;

  Columns(Survey survey, char delimiter) {
    this.survey = survey;
    this.delimiter = delimiter;
  }

  /** Numbers the columns that have no name, and those whose name an earlier one has. */
  static List<String> names(List<String> written, int width) {
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<String> names = new ArrayList<>();
    for (int number = 1; number <= width; number++) {
      String name =
          number <= written.size()
              ? CharMatcher.whitespace().trimFrom(written.get(number - 1))
              : "";
      name = name.isEmpty() ? "column" + number : name;
      while (!taken.add(name)) {
        name += "_" + number;
      }
      names.add(name);
    }
    return names;
  }

  /**
   * Where a declared column is among some names. Failing its own name in any case, {@code Unit
   * Price} will do for {@code unit_price}.
   */
  static List<Integer> positions(List<String> names, Table.Column column) {
    List<Integer> exact = positions(names, column.name()::equalsIgnoreCase);
    String letters = letters(column.name());
    return exact.isEmpty() && !letters.isEmpty()
        ? positions(names, name -> letters(name).equalsIgnoreCase(letters))
        : exact;
  }

  Table.Column infer(String name, int position) {
    Evidence evidence = survey.column(position);
    evidence.warning(name).ifPresent(warning -> survey.note(position, warning));
    ColumnType.Notation notation = notation(position, evidence.type());
    SqlTypeName found = evidence.type(notation.style());
    ColumnType type =
        TypeInference.isValue(found)
            ? new ColumnType(found, ColumnType.UNLIMITED, 0, true).written(notation)
            : new ColumnType(
                SqlTypeName.VARCHAR,
                ColumnType.UNLIMITED,
                0,
                evidence.isBlank() && survey.isPartial());
    warnOfCentury(name, position, type);
    return new Table.Column(name, type, true, position, Span.NOWHERE);
  }

  /** A declared column, as the files write it at {@code position}. */
  Table.Column place(Table.Column column, int position) {
    ColumnType type = column.type().written(notation(position, column.type().name()));
    warnOfCentury(column.name(), position, type);
    return new Table.Column(column.name(), type, column.nullable(), position, column.span());
  }

  private void warnOfCentury(String name, int position, ColumnType type) {
    if (TypeInference.isInstant(type.name())) {
      survey
          .column(position)
          .centuryWarning(name, survey.options())
          .ifPresent(warning -> survey.note(position, warning));
    }
  }

  /** Those who separate fields with semicolons mostly do so because their decimals have commas. */
  private ColumnType.Notation notation(int position, SqlTypeName type) {
    Evidence evidence = survey.column(position);
    boolean inDoubt = delimiter == ';' || (delimiter != ',' && evidence.hasAmbiguousComma());
    Readings.Style usual = inDoubt ? Readings.Style.UNKNOWN : Readings.Style.AMERICAN;
    return new ColumnType.Notation(
        survey.style(position, type, usual),
        evidence.unit(),
        evidence.hasPlusSigns(),
        survey.centuryStart());
  }

  private static List<Integer> positions(List<String> names, Predicate<String> test) {
    return IntStream.range(0, names.size()).filter(i -> test.test(names.get(i))).boxed().toList();
  }

  private static String letters(String name) {
    return CharMatcher.whitespace().or(CharMatcher.anyOf("_-")).removeFrom(name);
  }
}
