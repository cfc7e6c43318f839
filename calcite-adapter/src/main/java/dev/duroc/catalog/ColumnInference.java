package dev.duroc.catalog;

import com.google.common.base.CharMatcher;
import dev.duroc.catalog.sniffer.SnifferState;
import dev.duroc.catalog.sniffer.TypeCandidates;
import dev.duroc.catalog.sniffer.TypeInference;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.Identifiers;
import dev.duroc.sqltype.LocalizedValue;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.sql.type.SqlTypeName;

/** Infers a table's columns from the observations in a {@link SnifferState}. */
final class ColumnInference {
  private final SnifferState state;
  private final char delimiter;

  ColumnInference(SnifferState state, char delimiter) {
    this.state = state;
    this.delimiter = delimiter;
  }

  /**
   * Returns unique column names, numbering the unnamed columns and those that repeat an earlier
   * name.
   */
  static List<String> names(List<String> written, int width) {
    Set<String> taken = new HashSet<>();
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
   * Returns the positions of a declared column among some names. If there is no such match, {@code
   * Unit Price} matches {@code unit_price}.
   */
  static List<Integer> positions(List<String> names, Table.Column column) {
    List<Integer> exact =
        Identifiers.matching(
            column.name(), IntStream.range(0, names.size()).boxed().toList(), names::get);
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
        TypeInference.isTypedValue(found)
            ? new ColumnType(found, ColumnType.UNLIMITED, 0, true).withNotation(notation)
            : new ColumnType(
                SqlTypeName.VARCHAR,
                ColumnType.UNLIMITED,
                0,
                candidates.isBlank() && state.isPartial());
    warnOfTwoDigitYears(name, position, type);
    return new Table.Column(name, type, true, position, Span.NOWHERE);
  }

  /**
   * Binds a declared column to the field at {@code position}, with the notation that the files use
   * there.
   */
  Table.Column bindDeclared(Table.Column column, int position) {
    ColumnType type = column.type().withNotation(notation(position, column.type().name()));
    warnOfTwoDigitYears(column.name(), position, type);
    return new Table.Column(column.name(), type, column.nullable(), position, column.span());
  }

  private void warnOfTwoDigitYears(String name, int position, ColumnType type) {
    if (TypeInference.isDateOrTimestamp(type.name())) {
      state
          .column(position)
          .centuryWarning(name, state.options())
          .ifPresent(warning -> state.note(position, warning));
    }
  }

  /**
   * Infers a column's notation. Files are usually semicolon-separated because their numbers have
   * decimal commas.
   */
  private ColumnType.Notation notation(int position, SqlTypeName type) {
    TypeCandidates candidates = state.column(position);
    boolean ambiguous = delimiter == ';' || (delimiter != ',' && candidates.hasAmbiguousComma());
    LocalizedValue.Style usual =
        ambiguous ? LocalizedValue.Style.UNKNOWN : LocalizedValue.Style.AMERICAN;
    return new ColumnType.Notation(
        state.style(position, type, usual),
        candidates.unit(),
        candidates.hasPlusSigns(),
        state.centuryStart(),
        /* padded= */ false);
  }

  private static List<Integer> positions(List<String> names, Predicate<String> predicate) {
    return IntStream.range(0, names.size())
        .filter(i -> predicate.test(names.get(i)))
        .boxed()
        .toList();
  }

  private static String letters(String name) {
    return CharMatcher.whitespace().or(CharMatcher.anyOf("_-")).removeFrom(name);
  }
}
