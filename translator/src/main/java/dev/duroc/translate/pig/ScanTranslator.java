package dev.duroc.translate.pig;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileScan;
import dev.duroc.builtin.type.PigType;
import dev.duroc.catalog.ColumnType;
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
import dev.duroc.translate.pig.expression.EmptyStrings;
import dev.duroc.translate.pig.expression.Guard;
import dev.duroc.translate.pig.expression.Guards;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.expression.RexTranslator;
import dev.duroc.translate.pig.plan.ColumnUsage;
import dev.duroc.translate.pig.plan.NodeComment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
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
    String subject = Nouns.words(table.name());
    String written = translator.comments().name(scan).orElse(table.name());
    // An alias such as e is worth keeping only to tell two scans of one table apart.
    String owner =
        translator.scansOf(table) > 1 && !written.equalsIgnoreCase(table.name())
            ? written
            : Nouns.singular(subject);
    QuotedFields quoted = QuotedFields.of(table, format, script.data());
    LoaderCompatibility.requireHeaderOnOneLine(table, quoted, scan.location().span());

    PigNameAllocator names = new PigNameAllocator();
    List<String> renamings = new ArrayList<>();
    SortedMap<Integer, FieldDeclaration> declared = new TreeMap<>();
    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>();
    for (RelDataTypeField field : scan.getRowType().getFieldList()) {
      int index = field.getIndex();

      boolean passThrough =
          (!usage.used().get(index) && TypeFamily.of(field.getType()) == TypeFamily.OTHER)
              || SqlTypeUtil.isInterval(field.getType());
      PigType type = passThrough ? PigType.CHARARRAY : RexTranslator.pigType(field.getType());
      if (type.equals(PigType.BIGDECIMAL) && !script.guards().keeps(Guard.DECIMALS)) {
        type = plainNumber(table, table.columns().get(index));
        if (type.equals(PigType.DOUBLE) && usage.inspected().get(index)) {
          script.guards().assume(Guard.DECIMALS);
        }
      }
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
        boolean keepsEmpty =
            type.equals(PigType.CHARARRAY)
                && usage.inspected().get(index)
                && LoaderCompatibility.hasEmptyStrings(
                    table, table.columns().get(index), quoted, scan.location().span());
        if (keepsEmpty) {
          renamings.add(
              "The file has \"\" in "
                  + name
                  + ", which Pig cannot tell from NULL, so that column is taken to have no NULL.");
        }
        PigExpression value =
            PigExpression.of(
                Expression.reference(name), type, field.getType().isNullable() && !keepsEmpty);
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
    PlainFile plain = plainFile(table, format, declared.values(), script).orElse(null);
    Operator load =
        new Operator.Load(
            Span.NOWHERE,
            StringLiteral.of(table.path()),
            plain != null
                ? FunctionSpec.of("PigStorage", String.valueOf(format.dialect().delimiter()))
                : csvLoader(format, script),
            ImmutableList.copyOf(declared.values()));
    List<String> fields =
        declared.values().stream().map(field -> requireNonNull(field.name())).toList();
    NodeComment comment =
        renamings.stream().map(NodeComment::of).reduce(translator.comment(scan), NodeComment::and);
    script.setLatestTable(table);
    script.assumptions().addLoaded(table.path());
    if (script.style() == Style.TEXTBOOK
        && plain != null
        && script.data().isMissing(table.path())) {
      script.assumptions().addMissing(table.path());
    }
    PlainFile.HeaderCell header = plain == null ? null : plain.header();
    String alias =
        script.load(table.name() + (header == null ? "" : "_file"), table.name(), comment, load);
    if (header != null) {
      Operator rows =
          new Operator.Filter(
              Span.NOWHERE, Name.of(alias), header.isRow(fields.get(header.position())));
      if (!script.hasLoad(rows)) {
        script.note(header.explanation());
      }
      alias = script.load(table.name(), "", NodeComment.NONE, rows);
    }
    PigRelation loaded = new PigRelation(alias, fields, columns, subject, PigRelation.Pending.NONE);
    if (table.sample().blankLines() && header == null) {
      loaded =
          withoutBlankLines(loaded, table, plain == null, declared, scan.location().span(), script);
    }
    return plain == null ? withEmptyAsNull(loaded, usage, translator) : loaded;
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

  /** The type that a course would give a DECIMAL. One with no declared scale goes by its values. */
  private static PigType plainNumber(Table table, Table.Column column) {
    List<String> values =
        table.sample().examples(column.position()).stream()
            .filter(value -> !value.isBlank())
            .toList();
    int precision = column.type().precision();
    boolean key =
        Stream.concat(
                table.keys().primary().stream(),
                table.keys().foreign().stream().flatMap(foreign -> foreign.columns().stream()))
            .anyMatch(column.name()::equalsIgnoreCase);
    boolean whole =
        precision != ColumnType.UNLIMITED
            ? column.type().scale() == 0
            : values.isEmpty() ? key : values.stream().allMatch(value -> value.matches("-?\\d+"));
    boolean wide =
        values.isEmpty()
            ? precision > 9 && precision < 19
            : values.stream().anyMatch(value -> value.length() > 9);
    return !whole || column.type().inferred() ? PigType.DOUBLE : wide ? PigType.LONG : PigType.INT;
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
  private static PigRelation withEmptyAsNull(
      PigRelation loaded, ColumnUsage usage, QueryTranslator translator) {
    Guards guards = translator.script().guards();
    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>(loaded.columns());
    columns.replaceAll(
        (index, column) -> {
          PigExpression text = column.expression();
          if (!text.type().equals(PigType.CHARARRAY) || !text.nullable()) {
            return column;
          }
          if (!usage.inspected().get(index)) {
            return column.with(text.notNull());
          }
          return translator.testsStringForNull()
                  || guards.needs(new Guard(Guard.Kind.EMPTY_FIELDS, column.name()))
              ? column.with(text.withEmptyAsNull())
              : column;
        });
    PigRelation rows = loaded.with(columns);
    return rows.hasEmptyAsNull()
        ? rows.withComment(NodeComment.NONE, List.of(EmptyStrings.NOTE))
        : rows;
  }
}
