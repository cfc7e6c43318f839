package dev.duroc.translate.pig;

import com.google.common.base.CharMatcher;
import dev.duroc.algebra.CsvDialect;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.RowRange;
import dev.duroc.catalog.ColumnType;
import dev.duroc.catalog.Table;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqltype.LocalizedValue;
import dev.duroc.translate.pig.expression.RexTranslator;
import java.util.Optional;
import org.apache.calcite.sql.type.SqlTypeName;

/** Refuses the tables that Pig's loaders would not read as SQL does. */
final class LoaderCompatibility {
  private LoaderCompatibility() {}

  /** The format of a table that a LOAD can read. */
  static FileFormat.Table require(Table table, Span mention) {
    if (!(table.format() instanceof FileFormat.Table format)) {
      throw refusal(
          "JSON",
          table,
          mention,
          "Pig's JsonLoader takes fields by their order and not by their keys");
    }
    if (CharMatcher.anyOf("*?[]{},:\\").matchesAnyOf(table.path()) && !table.glob()) {
      throw RexTranslator.refusal("the file name `" + table.path() + "`")
          .at(mention)
          .because("LOAD would read it as a pattern")
          .fix("rename the file")
          .toException();
    }
    RowRange odd =
        format.sniffResult().framings().values().stream().findFirst().orElse(RowRange.PLAIN);
    if (!odd.encoding().equals(RowRange.PLAIN.encoding())) {
      throw refusal(odd.encoding() + " text", table, mention, "Pig reads only UTF-8");
    } else if (!odd.equals(RowRange.PLAIN)) {
      throw refusal(
          "a file with lines above or below its table",
          table,
          mention,
          "Pig would read them as rows");
    }
    CsvDialect dialect = format.dialect();
    if (!dialect.isStandard() || table.sample().comments()) {
      throw refusal(
          "a file with padding, escapes, comments or other quotes",
          table,
          mention,
          "Pig would keep them in the values");
    } else if (dialect.nullPadding()) {
      throw refusal(
          "a file with short rows", table, mention, "Pig cannot tell them from blank lines");
    } else if (!dialect.nullText().isEmpty()) {
      throw refusal(
          "`" + dialect.nullText() + "` for NULL", table, mention, "Pig would read it as text");
    } else if (format.header() && !dialect.quoted()) {
      throw refusal(
          "a file with a header and stray quotes",
          table,
          mention,
          "Pig's only loader that skips a header also reads quotes");
    } else if (table.sample().blankRows() && format.skipsBlankRows()) {
      throw refusal(
          "a file with rows of only delimiters",
          table,
          mention,
          "Pig would read each as a row of NULLs");
    }
    return format;
  }

  /**
   * SQL reads more spellings than Pig, which would take the others for NULL or for other values.
   */
  static void requireReadable(Table table, Table.Column column, Span mention) {
    if (column.type().nested() != null) {
      throw RexTranslator.refusal("the column `" + column.name() + "`")
          .at(mention)
          .because("it holds Pig's datetimes, tuples, bags or maps")
          .fix("in Pig Latin, `LOAD '" + table.path() + "'` finds the stored schema")
          .toException();
    }
    Optional<String> odd =
        table.sample().examples(column.position()).stream()
            .filter(field -> !isReadable(field, column.type()))
            .findFirst();
    if (odd.isPresent()) {
      throw RexTranslator.refusal(
              "the spelling `" + odd.get() + "` in the column `" + column.name() + "`")
          .at(mention)
          .because("Pig would load it as NULL")
          .fix("in `" + table.path() + "`, write values as `true`, `1234.5` and `2024-01-31`")
          .toException();
    }
  }

  private static boolean isReadable(String field, ColumnType type) {
    String fraction = type.notation().style() == LocalizedValue.Style.EUROPEAN ? "" : ".";
    String readable =
        switch (type.name()) {
          case BOOLEAN -> "(?i)true|false";
          case DATE -> "\\d{4}-\\d\\d-\\d\\d";
          case TIME -> type.inferred() ? "\\d\\d:\\d\\d:\\d\\d|" : "[\\d:.]*";
          case TIMESTAMP -> "\\d{4}-\\d\\d-\\d\\d([ T][\\d:.]+Z?)?";
          case DECIMAL -> "[-+]?[\\d" + fraction + "]+([eE][-+]?\\d+)?";
          case TINYINT, SMALLINT, INTEGER, BIGINT, REAL, FLOAT, DOUBLE ->
              " *([-+]?[\\d" + fraction + "]+([eE][-+]?\\d+)?|NaN|-?Infinity) *";
          default -> "(?s).*";
        };
    boolean nullInBoth = SqlTypeName.NUMERIC_TYPES.contains(type.name()) && type.meansNull(field);
    return nullInBoth || (field.matches(readable) && type.ambiguity(field, "").isEmpty());
  }

  private static DurocException refusal(String what, Table table, Span mention, String why) {
    return RexTranslator.refusal(what)
        .at(mention)
        .because(why)
        .fix(
            "save the rows of `"
                + table.path()
                + "` as plain CSV, as `duroc run --format csv` prints them")
        .toException();
  }
}
