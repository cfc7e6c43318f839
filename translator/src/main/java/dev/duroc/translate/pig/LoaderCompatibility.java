package dev.duroc.translate.pig;

import com.google.common.base.CharMatcher;
import dev.duroc.algebra.CsvDialect;
import dev.duroc.algebra.Dataset;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.RowRange;
import dev.duroc.catalog.ColumnType;
import dev.duroc.catalog.Table;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqltype.LocalizedValue;
import dev.duroc.sqltype.SqlType;
import dev.duroc.sqltype.TemporalType;
import dev.duroc.translate.pig.expression.RexTranslator;
import java.util.Optional;
import org.apache.calcite.sql.type.SqlTypeName;

/** Rejects tables that Pig's loaders would read differently from SQL. */
final class LoaderCompatibility {
  private LoaderCompatibility() {}

  /** Checks that a LOAD can read the table, and returns its format. */
  static FileFormat.Table require(Table table, Span reference) {
    if (table.format() instanceof FileFormat.Binary || table.format() instanceof Dataset) {
      throw unsupported(
          table.format() instanceof Dataset
              ? "a table of partitions, or of files that differ,"
              : table.format().toString(),
          table,
          reference,
          "a translation loads text that has one layout");
    }
    if (!(table.format() instanceof FileFormat.Table format)) {
      throw unsupported(
          "JSON",
          table,
          reference,
          "Pig's JsonLoader takes fields by their order and not by their keys");
    }
    if (CharMatcher.anyOf("*?[]{},:\\").matchesAnyOf(table.path()) && !table.glob()) {
      throw RexTranslator.unsupported("the file name `" + table.path() + "`")
          .at(reference)
          .because("LOAD would read it as a pattern")
          .fix("rename the file")
          .toException();
    }
    RowRange unusual =
        format.sniffResult().rowRanges().values().stream().findFirst().orElse(RowRange.PLAIN);
    if (!unusual.encoding().equals(RowRange.PLAIN.encoding())) {
      throw unsupported(unusual.encoding() + " text", table, reference, "Pig reads only UTF-8");
    } else if (!unusual.equals(RowRange.PLAIN)) {
      throw unsupported(
          "a file with lines above or below its table",
          table,
          reference,
          "Pig would read them as rows");
    }
    CsvDialect dialect = format.dialect();
    if (!dialect.isStandard() || table.sample().comments()) {
      throw unsupported(
          "a file with padding, escapes, comments or other quotes",
          table,
          reference,
          "Pig would keep them in the values");
    } else if (dialect.nullPadding()) {
      throw unsupported(
          "a file with short rows", table, reference, "Pig cannot tell them from blank lines");
    } else if (!dialect.nullText().isEmpty()) {
      throw unsupported(
          "`" + dialect.nullText() + "` for NULL", table, reference, "Pig would read it as text");
    } else if (format.header() && !dialect.quoted()) {
      throw unsupported(
          "a file with a header and stray quotes",
          table,
          reference,
          "Pig's only loader that skips a header also reads quotes");
    } else if (table.sample().blankRows() && format.skipsBlankRows()) {
      throw unsupported(
          "a file with rows of only delimiters",
          table,
          reference,
          "Pig would read each as a row of NULLs");
    }
    return format;
  }

  /**
   * Checks a column's sampled values. SQL accepts more value formats than Pig, which would load the
   * others as NULL or as different values.
   */
  static void requireReadable(Table table, Table.Column column, Span reference) {
    if (column.type().nested() != null) {
      throw RexTranslator.unsupported("the column `" + column.name() + "`")
          .at(reference)
          .because("it holds Pig's datetimes, tuples, bags or maps")
          .fix("in Pig Latin, `LOAD '" + table.path() + "'` finds the stored schema")
          .toException();
    }
    SqlType type = column.type().entry();
    boolean timestamp = type == TemporalType.TIMESTAMP || type == TemporalType.TIMESTAMPTZ;
    if (type == TemporalType.INTERVAL
        || (timestamp
            && table.sample().examples(column.position()).stream()
                .anyMatch(field -> field.matches(".*\\.\\d{3}0*[1-9].*")))) {
      throw RexTranslator.unsupported("the column `" + column.name() + "`")
          .at(reference)
          .because(
              timestamp
                  ? "it has microseconds, and Pig's datetimes have only milliseconds"
                  : "Pig has no intervals")
          .toException();
    }
    Optional<String> unusual =
        table.sample().examples(column.position()).stream()
            .filter(field -> !isReadable(field, column.type()))
            .findFirst();
    if (unusual.isPresent()) {
      throw RexTranslator.unsupported(
              "the spelling `" + unusual.get() + "` in the column `" + column.name() + "`")
          .at(reference)
          .because(
              column.type().isPadded() ? "Pig would keep its padding" : "Pig would load it as NULL")
          .fix(
              column.type().isPadded()
                  ? "declare it VARCHAR, and use RTRIM"
                  : "in `" + table.path() + "`, write values as `true`, `1234.5` and `2024-01-31`")
          .toException();
    }
  }

  static void requireHeaderOnOneLine(Table table, FileSample sample, Span reference) {
    if (sample.multilineHeader()) {
      throw RexTranslator.unsupported("a header with a line break")
          .at(reference)
          .because("Pig would skip only its first line")
          .fix("put the header of `" + table.path() + "` on one line")
          .toException();
    }
  }

  /** Whether a text column has empty strings. Fails if it has NULLs too. */
  static boolean hasEmptyStrings(
      Table table, Table.Column column, FileSample sample, Span reference) {
    boolean found =
        SqlTypeName.CHAR_TYPES.contains(column.type().name())
            && sample.emptyStrings().get(column.position());
    if (found && sample.nulls().get(column.position())) {
      throw RexTranslator.unsupported("both \"\" and NULL in the column `" + column.name() + "`")
          .at(reference)
          .because("Pig's loaders read them alike")
          .fix("in `" + table.path() + "`, write one of them throughout")
          .toException();
    }
    return found;
  }

  private static boolean isReadable(String field, ColumnType type) {
    String fraction = type.notation().style() == LocalizedValue.Style.EUROPEAN ? "" : ".";
    String readable =
        switch (type.name()) {
          case BOOLEAN -> "(?i)true|false";
          case DATE -> "\\d{4}-\\d\\d-\\d\\d";
          case TIME -> "\\d\\d:\\d\\d:\\d\\d(\\.\\d{0,2}[1-9])?|";
          case TIMESTAMP -> "\\d{4}-\\d\\d-\\d\\d([ T][\\d:.]+Z?)?";
          case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
              "\\d{4}-\\d\\d-\\d\\d([ T][\\d:.]+(Z|[-+]\\d\\d(:?\\d\\d)?)?)?";
          case DECIMAL -> "[-+]?[\\d" + fraction + "]+([eE][-+]?\\d+)?";
          case TINYINT, SMALLINT, INTEGER, BIGINT, REAL, FLOAT, DOUBLE ->
              " *([-+]?[\\d" + fraction + "]+([eE][-+]?\\d+)?|NaN|-?Infinity) *";
          default -> type.isPadded() ? "(?s).*(?<! )" : "(?s).*";
        };
    boolean nullInBoth = SqlTypeName.NUMERIC_TYPES.contains(type.name()) && type.meansNull(field);
    return nullInBoth || (field.matches(readable) && type.ambiguity(field, "").isEmpty());
  }

  private static DurocException unsupported(
      String what, Table table, Span reference, String reason) {
    return RexTranslator.unsupported(what)
        .at(reference)
        .because(reason)
        .fix(
            "save the rows of `"
                + table.path()
                + "` as plain CSV, as `duroc run --format csv` prints them")
        .toException();
  }
}
