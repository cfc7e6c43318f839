package dev.duroc.catalog;

import com.google.common.base.CharMatcher;
import dev.duroc.catalog.sniffer.SnifferState;
import dev.duroc.catalog.sniffer.TypeCandidates;
import dev.duroc.catalog.sniffer.TypeInference;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqltype.LocalizedValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.sql.type.SqlTypeName;

/** Makes a table's columns from what a {@link SnifferState} found in their fields. */
final class ColumnInference {
  private final SnifferState state;
  private final char delimiter;

  ColumnInference(SnifferState state, char delimiter) {
    this.state = state;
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
    TypeCandidates candidates = state.column(position);
    candidates.warning(name).ifPresent(warning -> state.note(position, warning));
    ColumnType.Notation notation = notation(position, candidates.type());
    SqlTypeName found = candidates.type(notation.style());
    ColumnType type =
        TypeInference.isValue(found)
            ? new ColumnType(found, ColumnType.UNLIMITED, 0, true).written(notation)
            : new ColumnType(
                SqlTypeName.VARCHAR,
                ColumnType.UNLIMITED,
                0,
                candidates.isBlank() && state.isPartial());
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
      state
          .column(position)
          .centuryWarning(name, state.options())
          .ifPresent(warning -> state.note(position, warning));
    }
  }

  /** Those who separate fields with semicolons mostly do so because their decimals have commas. */
  private ColumnType.Notation notation(int position, SqlTypeName type) {
    TypeCandidates candidates = state.column(position);
    boolean inDoubt = delimiter == ';' || (delimiter != ',' && candidates.hasAmbiguousComma());
    LocalizedValue.Style usual =
        inDoubt ? LocalizedValue.Style.UNKNOWN : LocalizedValue.Style.AMERICAN;
    return new ColumnType.Notation(
        state.style(position, type, usual),
        candidates.unit(),
        candidates.hasPlusSigns(),
        state.centuryStart());
  }

  private static List<Integer> positions(List<String> names, Predicate<String> test) {
    return IntStream.range(0, names.size()).filter(i -> test.test(names.get(i))).boxed().toList();
  }

  private static String letters(String name) {
    return CharMatcher.whitespace().or(CharMatcher.anyOf("_-")).removeFrom(name);
  }
}
