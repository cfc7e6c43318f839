package dev.duroc.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.duroc.algebra.CsvDialect;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.RelNodes;
import dev.duroc.catalog.ColumnType;
import dev.duroc.catalog.Table;
import dev.duroc.engine.QueryExecution;
import dev.duroc.sqllexer.Quoting;
import dev.duroc.storage.fs.InputFile;
import dev.duroc.storage.fs.InputFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** A table that is being compared on: its first real rows, and how its file would spell others. */
final class TestTable {
  /** A difference on the given data is shrunk from at most this many rows of each table. */
  private static final int REAL_ROWS = 2_000;

  private static final ColumnType TEXT =
      new ColumnType(SqlTypeName.VARCHAR, ColumnType.UNLIMITED, 0, false);

  private final Table table;
  private final RelDataType rowType;
  private final List<InputFile> files;
  private final List<TestRow> real = new ArrayList<>();
  private final boolean hasEmptyText;
  private final String header;

  /** Reads a table's first rows, through a side that may. */
  TestTable(Table table, FileScan scan, ComparedPlan reader) {
    this.table = table;
    this.rowType = scan.getRowType();
    this.files = reader.files().list(scan.location());
    try (QueryExecution execution =
        reader.start(List.of(RelNodes.first(REAL_ROWS, asText(scan)), emptyTexts(asText(scan))))) {
      execution.rows(0).forEachRemaining(row -> real.add(withoutEmptyText(row)));
      hasEmptyText = execution.rows(1).hasNext();
    }
    header =
        table.format() instanceof FileFormat.Table text && text.header()
            ? firstLine(reader.files())
            : "";
  }

  Table table() {
    return table;
  }

  int width() {
    return table.columns().size();
  }

  Table.Column column(int index) {
    return table.columns().get(index);
  }

  RelDataType typeOf(int column) {
    return rowType.getFieldList().get(column).getType();
  }

  /** The column that a field of the file belongs to, or -1. */
  int columnAt(int position) {
    return Lists.transform(table.columns(), Table.Column::position).indexOf(position);
  }

  List<Integer> columnsNamed(List<String> names) {
    return names.stream()
        .map(name -> Iterables.indexOf(table.columns(), it -> it.name().equalsIgnoreCase(name)))
        .toList();
  }

  List<InputFile> files() {
    return files;
  }

  List<TestRow> real() {
    return real;
  }

  /** Whether any real field is the empty string, which Pig's loaders cannot tell from NULL. */
  boolean hasEmptyText() {
    return hasEmptyText;
  }

  /** The value of a cell, or null if it is NULL or does not fit the column. */
  @Nullable Object valueOf(int column, @Nullable String cell) {
    return cell == null ? null : column(column).type().parse(cell);
  }

  /** Whether {@link #write} can make a file that a LOAD would take for the real one. */
  boolean isWritable() {
    return table.format() instanceof FileFormat.Table text
        && text.dialect().isStandard()
        && text.sniffResult().framings().isEmpty();
  }

  /** Whether a cell would need quotes, which a script that suits the real file may not expect. */
  boolean needsQuotes(String cell) {
    return table.format() instanceof FileFormat.Table text
        && CharMatcher.anyOf("\"\r\n" + text.dialect().delimiter()).matchesAnyOf(cell);
  }

  byte[] write(List<TestRow> rows) {
    FileFormat.Table format = (FileFormat.Table) table.format();
    CsvDialect dialect = format.dialect();
    StringBuilder text = new StringBuilder(header);
    for (TestRow row : rows) {
      for (int position = 0; position < format.width(); position++) {
        String cell = columnAt(position) < 0 ? null : row.get(columnAt(position));
        text.append(
                cell == null
                    ? dialect.nullText()
                    : dialect.quoted() && needsQuotes(cell) ? Quoting.csvField(cell) : cell)
            .append(position + 1 < format.width() ? dialect.delimiter() : '\n');
      }
    }
    return text.toString().getBytes(UTF_8);
  }

  private TestRow withoutEmptyText(@Nullable Object[] fields) {
    List<@Nullable String> cells = new ArrayList<>();
    for (Object field : fields) {
      cells.add("".equals(field) ? (column(cells.size()).nullable() ? null : "x") : (String) field);
    }
    return new TestRow(cells);
  }

  private String firstLine(InputFiles inputs) {
    if (files.isEmpty()) {
      return "";
    }
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(inputs.open(files.get(0), 0), UTF_8))) {
      return Objects.requireNonNullElse(lines.readLine(), "") + "\n";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static RelNode asText(FileScan scan) {
    RelDataTypeFactory.Builder row = scan.getCluster().getTypeFactory().builder();
    scan.getRowType()
        .getFieldNames()
        .forEach(name -> row.add(name, SqlTypeName.VARCHAR).nullable(true));
    return new FileScan(
        scan.getCluster(),
        scan.location(),
        scan.format(),
        row.build(),
        Lists.transform(scan.columns(), it -> new FileScan.Column(it.position(), TEXT, it.span())));
  }

  private static RelNode emptyTexts(RelNode texts) {
    RexBuilder rex = texts.getCluster().getRexBuilder();
    List<RexNode> tests =
        Lists.transform(
            RelNodes.fields(texts),
            field -> rex.makeCall(SqlStdOperatorTable.EQUALS, field, rex.makeLiteral("")));
    return RelNodes.first(
        1, RelNodes.filter(texts, List.of(RexUtil.composeDisjunction(rex, tests))));
  }
}
