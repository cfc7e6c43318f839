package dev.duroc.statement;

import com.google.common.base.Splitter;
import dev.duroc.catalog.QualifiedNames;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.CopyData;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Parses {@code COPY table [(column, ...)] FROM stdin;} and its rows, as an INSERT of those rows.
 */
final class CopyParser {
  private CopyParser() {}

  static SqlStatement parse(Span text, CopyData.Extent extent) {
    Source source = text.source();
    Span header = source.span(text.start(), extent.headerEnd());
    SqlTokenStream tokens = new SqlTokenStream(header);
    tokens.expect("COPY");
    SqlToken table = QualifiedNames.table(tokens);
    List<SqlToken> columns = tokens.names();
    tokens.expect("FROM");
    if (extent.end() < 0) {
      throw Diagnostic.error(ErrorCode.SYNTAX, "the rows of this COPY never end")
          .at(header)
          .fix("check that the dump is complete; a line with just `\\.` follows the last row")
          .toException();
    }
    List<List<ValuesItem>> rows = new ArrayList<>();
    String script = source.text();
    for (int start = extent.rowsStart(); start < extent.end() - "\\.".length(); ) {
      int end = script.indexOf('\n', start);
      rows.add(row(source.span(start, script.charAt(end - 1) == '\r' ? end - 1 : end)));
      start = end + 1;
    }
    return new SqlStatement.InsertValues(table, /* overwrite= */ false, columns, rows, null);
  }

  private static List<ValuesItem> row(Span line) {
    List<ValuesItem> row = new ArrayList<>();
    int start = line.start();
    for (String text : Splitter.on('\t').split(line.text())) {
      Span field = line.source().span(start, start + text.length());
      row.add(new ValuesItem.Literal(field, CopyData.value(field), SqlTypeName.VARCHAR));
      start = field.end() + 1;
    }
    return row;
  }
}
