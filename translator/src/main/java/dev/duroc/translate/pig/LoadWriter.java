package dev.duroc.translate.pig;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.FileFormat;
import dev.duroc.builtin.type.PigType;
import dev.duroc.catalog.Table;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.FieldDeclaration;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.StringLiteral;
import dev.duroc.translate.pig.expression.Guard;
import dev.duroc.translate.pig.expression.RexTranslator;
import dev.duroc.translate.pig.plan.NodeComment;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Chooses a table's loader, and writes its LOAD and the FILTER of any lines that are not rows. */
final class LoadWriter {
  private static final String CSV_LOADER = "org.apache.pig.piggybank.storage.CSVExcelStorage";

  private final Table table;
  private final FileFormat.Table format;
  private final SortedMap<Integer, FieldDeclaration> declared;
  private final QueryTranslator translator;
  private final PigScriptBuilder script;
  private final @Nullable PlainFile plain;

  /** {@code declared} has the field at each position of a line. */
  LoadWriter(
      Table table,
      FileFormat.Table format,
      SortedMap<Integer, FieldDeclaration> declared,
      QueryTranslator translator) {
    this.table = table;
    this.format = format;
    this.declared = declared;
    this.translator = translator;
    this.script = translator.script();
    this.plain =
        plainFile(table, format, declared.values(), script)
            .filter(file -> file.header() == null || !translator.needsCsvLoader())
            .orElse(null);
  }

  boolean usesCsvLoader() {
    return plain == null;
  }

  /** Writes the statements, unless the script has them, and returns the table's rows. */
  PigRelation write(
      NodeComment comment, SortedMap<Integer, PigRelation.Column> columns, Span reference) {
    Operator load =
        new Operator.Load(
            Span.NOWHERE,
            StringLiteral.of(table.path()),
            plain != null
                ? FunctionSpec.of("PigStorage", String.valueOf(format.dialect().delimiter()))
                : csvLoader(format, script),
            ImmutableList.copyOf(declared.values()));
    script.setLatestTable(table);
    script.assumptions().addLoaded(table.path());
    if (script.style() == Style.TEXTBOOK
        && plain != null
        && script.data().isMissing(table.path())) {
      boolean named = !declared.isEmpty() && !GuessedSchemas.hasOnlyPlaceholder(declared.values());
      script.assumptions().addMissing(table.path(), named);
    }
    PlainFile.HeaderCell header = plain == null ? null : plain.header();
    List<String> fields =
        declared.values().stream().map(field -> requireNonNull(field.name())).toList();
    String alias = script.load(aliasOfLines(header != null), table.name(), comment, load);
    PigRelation loaded =
        new PigRelation(
            header == null ? alias : withoutHeader(alias, header, fields.get(header.position())),
            fields,
            columns,
            Nouns.ofTable(table.name()),
            PigRelation.Pending.NONE);
    return table.sample().blankLines() && header == null
        ? withoutBlankLines(loaded, table, usesCsvLoader(), declared, reference, script)
        : loaded;
  }

  /** The table's own name goes to the statement that gives its rows, which may be the next. */
  private String aliasOfLines(boolean withHeader) {
    boolean named = declared.isEmpty() && !translator.unknownColumns().keepsWholeRows();
    return table.name()
        + (withHeader || named
            ? "_file"
            : script.aliases().isFree(table.name())
                ? ""
                : declared.isEmpty() ? "_file" : "_fields");
  }

  /**
   * Pig merges this FILTER with the next, and goes on to that one's condition unless this one's is
   * false. So a comparison that is NULL for the header will not do if a function could fail on it.
   */
  private String withoutHeader(String lines, PlainFile.HeaderCell header, String field) {
    Name input = Name.of(lines);
    Operator nullTest =
        new Operator.Filter(
            Span.NOWHERE,
            input,
            new Expression.IsNull(Span.NOWHERE, Expression.reference(field), true));
    Operator rows =
        header.counts() && (script.hasLoad(nullTest) || translator.filtersWithFunction())
            ? nullTest
            : new Operator.Filter(Span.NOWHERE, input, header.isRow(field));
    if (!script.hasLoad(rows)) {
      script.comments().explain(header.explanation(field));
    }
    return script.load(table.name(), "", NodeComment.NONE, rows);
  }

  /** How PigStorage is to read a table, or empty if the script needs the CSV loader. */
  private static Optional<PlainFile> plainFile(
      Table table,
      FileFormat.Table format,
      Collection<FieldDeclaration> fields,
      PigScriptBuilder script) {
    if (!format.dialect().quoted()) {
      return Optional.of(new PlainFile(null));
    }
    // The text of a header becomes NULL in a field of any other type, but fails the job in this
    // one.
    boolean failsOnHeader =
        format.header()
            && fields.stream().anyMatch(field -> PigType.BIGDECIMAL.equals(field.type()));
    return script.style() == Style.EXACT || failsOnHeader
        ? Optional.empty()
        : script
            .plainFile(table)
            .filter(unused -> !script.guards().needs(Guard.quotes(table.path())));
  }

  private static FunctionSpec csvLoader(FileFormat.Table format, PigScriptBuilder script) {
    String delimiter = String.valueOf(format.dialect().delimiter());
    String name =
        switch (delimiter) {
              case "," -> "Csv";
              case "\t" -> "Tsv";
              default -> "Delimited" + (int) format.dialect().delimiter();
            }
            + (format.header() ? "WithHeader" : "WithoutHeader");
    script.define(
        name,
        FunctionSpec.of(
            CSV_LOADER,
            delimiter,
            "YES_MULTILINE",
            "UNIX",
            format.header() ? "SKIP_INPUT_HEADER" : "READ_INPUT_HEADER"));
    return FunctionSpec.of(name);
  }

  /**
   * Filters out blank lines. A blank line lacks every field but the first, so test a field that no
   * real row can lack.
   */
  private static PigRelation withoutBlankLines(
      PigRelation loaded,
      Table table,
      boolean csvLoader,
      Map<Integer, FieldDeclaration> declared,
      Span reference,
      PigScriptBuilder script) {
    Table.Column required =
        table.columns().stream()
            .filter(
                column ->
                    (column.type().name() == SqlTypeName.VARCHAR && csvLoader)
                        ? column.position() > 0
                        : !column.nullable())
            .findFirst()
            .orElseThrow(
                () ->
                    RexTranslator.unsupported("a file with blank lines")
                        .at(reference)
                        .because("Pig would read each as a row of NULLs")
                        .fix("remove them from `" + table.path() + "`")
                        .toException());
    Expression field =
        Expression.reference(
            requireNonNull(requireNonNull(declared.get(required.position())).name()));
    script.comments().explain("The file has blank lines, which SQL skips and Pig reads as rows.");
    return loaded.withAlias(
        script.assign(
            "filled_lines",
            loaded.subject(),
            new Operator.Filter(
                Span.NOWHERE,
                Name.of(loaded.alias()),
                new Expression.IsNull(Span.NOWHERE, field, true))));
  }
}
