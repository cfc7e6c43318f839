package dev.duroc.translate.pig;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileScan;
import dev.duroc.builtin.type.PigType;
import dev.duroc.catalog.Table;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.FieldDeclaration;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.PigKeywords;
import dev.duroc.latin.syntax.StringLiteral;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.expression.RexTranslator;
import dev.duroc.translate.pig.plan.ColumnUsage;
import dev.duroc.translate.pig.plan.NodeComment;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Translates a table scan to a LOAD, followed by a FOREACH if empty strings must be converted to
 * NULL.
 */
final class ScanTranslator {
  private static final String CSV_LOADER = "org.apache.pig.piggybank.storage.CSVExcelStorage";

  private ScanTranslator() {}

  static PigRelation translate(Table table, FileScan scan, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    ColumnUsage usage = translator.usage(scan);
    FileFormat.Table format = LoaderCompatibility.require(table, scan.location().span());
    String owner = translator.comments().name(scan).orElse("");
    PigNameAllocator names = new PigNameAllocator();
    List<String> renamings = new ArrayList<>();
    SortedMap<Integer, FieldDeclaration> declared = new TreeMap<>();
    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>();
    for (RelDataTypeField field : scan.getRowType().getFieldList()) {
      int index = field.getIndex();
      // Pig has no time-of-day type, but can pass such a value through as a string.
      boolean passThrough =
          (!usage.used().get(index) && TypeFamily.of(field.getType()) == TypeFamily.OTHER)
              || SqlTypeUtil.isInterval(field.getType())
              || (field.getType().getSqlTypeName() == SqlTypeName.TIME
                  && !usage.inspected().get(index));
      PigType type = passThrough ? PigType.CHARARRAY : RexTranslator.pigType(field.getType());
      String name =
          fieldName(
              table,
              field.getName(),
              names,
              usage.used().get(index) ? renamings::add : unused -> {});
      declared.put(table.columns().get(index).position(), FieldDeclaration.of(name, type));
      if (usage.used().get(index)) {
        LoaderCompatibility.requireReadable(
            table, table.columns().get(index), scan.location().span());
        PigExpression value =
            PigExpression.of(Expression.reference(name), type, field.getType().isNullable());
        boolean instant = TypeFamily.of(field.getType()) == TypeFamily.TIMESTAMPTZ;
        columns.put(
            index,
            new PigRelation.Column(
                name, instant ? RexTranslator.inUtc(value, script) : value, owner));
      }
    }
    for (int position = 0; position < declared.lastKey(); position++) {
      declared.computeIfAbsent(
          position, unused -> FieldDeclaration.of(names.field("undeclared"), null));
    }
    Operator load =
        new Operator.Load(
            Span.NOWHERE,
            StringLiteral.of(table.path()),
            loader(format, script),
            ImmutableList.copyOf(declared.values()));
    List<String> fields =
        declared.values().stream().map(field -> requireNonNull(field.name())).toList();
    NodeComment comment =
        renamings.stream().map(NodeComment::of).reduce(translator.comment(scan), NodeComment::and);
    script.setLatestTable(table);
    String subject = PigNameAllocator.sanitized(table.name()).toLowerCase(Locale.ROOT);
    PigRelation loaded =
        new PigRelation(
            script.load(table.name(), comment, load),
            fields,
            columns,
            subject,
            PigRelation.Pending.NONE);
    if (table.sample().blankLines()) {
      loaded = withoutBlankLines(loaded, table, format, declared, scan.location().span(), script);
    }
    return format.dialect().quoted() ? withEmptyAsNull(loaded, usage) : loaded;
  }

  /**
   * Loads a relation that has at least one row even if the tables are empty: the lines of a table's
   * file if it has a header, else of the file that declares the table, else of all files.
   */
  static String lines(NodeComment comment, PigScriptBuilder script) {
    String path = script.latestTable().map(ScanTranslator::nonEmptyFile).orElse("*.*");
    script.addComment(comment);
    Operator load =
        new Operator.Load(
            Span.NOWHERE,
            StringLiteral.of(path),
            FunctionSpec.of("TextLoader"),
            ImmutableList.of(FieldDeclaration.of("line", PigType.CHARARRAY)));
    if (script.hasLoad(load)) {
      script.ignoresFields();
    }
    return script.load("file_lines", NodeComment.NONE, load);
  }

  private static String nonEmptyFile(Table table) {
    boolean header = table.format() instanceof FileFormat.Table format && format.header();
    return !header && table.columns().get(0).span().source().name().endsWith("schema.sql")
        ? "schema.sql"
        : table.path();
  }

  private static String fieldName(
      Table table, String column, PigNameAllocator names, Consumer<String> explain) {
    String plain = PigNameAllocator.sanitized(column);
    String name = names.field(PigKeywords.isFieldName(plain) ? plain : table.name() + "_" + plain);
    if (!name.equals(column)) {
      explain.accept(
          "Pig cannot name a field \"" + column + "\", so that column is called " + name + ".");
    }
    return name;
  }

  private static FunctionSpec loader(FileFormat.Table format, PigScriptBuilder script) {
    String delimiter = String.valueOf(format.dialect().delimiter());
    if (!format.dialect().quoted()) {
      return FunctionSpec.of("PigStorage", delimiter);
    }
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
      FileFormat.Table format,
      Map<Integer, FieldDeclaration> declared,
      Span reference,
      PigScriptBuilder script) {
    Table.Column required =
        table.columns().stream()
            .filter(
                column ->
                    (column.type().name() == SqlTypeName.VARCHAR && format.dialect().quoted())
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
    script.explain("The file has blank lines, which SQL skips and Pig reads as rows.");
    return loaded.withAlias(
        script.assign(
            "filled_lines",
            loaded.subject(),
            new Operator.Filter(
                Span.NOWHERE,
                Name.of(loaded.alias()),
                new Expression.IsNull(Span.NOWHERE, field, true))));
  }

  /**
   * Converts empty strings to NULL. Columns that are only passed through are left alone, since Pig
   * writes '' and NULL identically.
   */
  private static PigRelation withEmptyAsNull(PigRelation loaded, ColumnUsage usage) {
    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>(loaded.columns());
    for (int index : usage.inspected()) {
      PigExpression text = loaded.expression(index);
      if (text.type().equals(PigType.CHARARRAY) && text.nullable()) {
        PigExpression cleaned =
            PigExpression.choice(
                text.compare(Expression.Op.EQUAL, PigExpression.literal("")),
                PigExpression.nullOf(text.type()),
                text);
        columns.put(index, loaded.column(index).with(cleaned));
      }
    }
    if (columns.equals(loaded.columns())) {
      return loaded;
    }
    return loaded
        .with(columns)
        .withComment(
            NodeComment.NONE.named("clean_" + loaded.subject()),
            List.of("The loader reads a missing string as '', where SQL has NULL."));
  }
}
