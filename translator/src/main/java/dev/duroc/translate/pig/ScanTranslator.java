package dev.duroc.translate.pig;

import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileScan;
import dev.duroc.builtin.type.PigType;
import dev.duroc.catalog.ColumnType;
import dev.duroc.catalog.Table;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.FieldDeclaration;
import dev.duroc.latin.syntax.PigKeywords;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.translate.pig.expression.EmptyStrings;
import dev.duroc.translate.pig.expression.Guard;
import dev.duroc.translate.pig.expression.Guards;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.expression.RexTranslator;
import dev.duroc.translate.pig.plan.ColumnUsage;
import dev.duroc.translate.pig.plan.NodeComment;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Translates a table scan to a LOAD, followed by a FOREACH if empty strings must be converted to
 * NULL.
 */
final class ScanTranslator {
  private ScanTranslator() {}

  static PigRelation translate(Table table, FileScan scan, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    ColumnUsage usage = translator.usage(scan);
    FileFormat.Table format = LoaderCompatibility.require(table, scan.location().span());
    String written = translator.comments().name(scan).orElse(table.name());
    // An alias such as e is worth keeping only to tell two scans of one table apart.
    String owner =
        translator.scansOf(table) > 1 && !written.equalsIgnoreCase(table.name())
            ? written
            : Nouns.singular(Nouns.ofTable(table.name()));
    UnknownColumns unknown = translator.unknownColumns();
    if (unknown.areRead(table, usage)) {
      return unknown.load(table, format, scan, owner);
    }
    if (unknown.isLoadedByPosition(table)) {
      script.comments().note("The subquery needs only the known columns, so load those by name.");
    }
    FileSample sample = FileSample.of(table, format, script.data());
    LoaderCompatibility.requireHeaderOnOneLine(table, sample, scan.location().span());

    PigNameAllocator names = new PigNameAllocator();
    List<String> renamings = new ArrayList<>();
    SortedMap<Integer, FieldDeclaration> declared = new TreeMap<>();
    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>();
    for (RelDataTypeField field : scan.getRowType().getFieldList()) {
      int index = field.getIndex();
      if (index > 0 && unknown.isPlaceholder(table, index)) {
        continue;
      }
      boolean passThrough =
          (!usage.used().get(index) && TypeFamily.of(field.getType()) == TypeFamily.OTHER)
              || SqlTypeUtil.isInterval(field.getType());
      PigType type = passThrough ? PigType.CHARARRAY : RexTranslator.pigType(field.getType());
      if (type.equals(PigType.BIGDECIMAL) && !script.guards().keeps(Guard.DECIMALS)) {
        type = plainNumber(table, table.columns().get(index));
        if (type.equals(PigType.DOUBLE)
            && usage.inspected().get(index)
            && !script.data().isGuessed(table.path())) {
          script.guards().assume(Guard.DECIMALS);
        }
      }
      String name =
          fieldName(
              table,
              unknown.isPlaceholder(table, index) ? GivenData.PLACEHOLDER_COLUMN : field.getName(),
              names,
              usage.used().get(index) ? renamings::add : unused -> {});
      declared.put(table.columns().get(index).position(), FieldDeclaration.of(name, type));
      if (usage.used().get(index)) {
        LoaderCompatibility.requireReadable(
            table, table.columns().get(index), scan.location().span());
        script
            .letters()
            .addField(name, sample.letters().get(table.columns().get(index).position()));
        boolean keepsEmpty =
            type.equals(PigType.CHARARRAY)
                && usage.inspected().get(index)
                && LoaderCompatibility.hasEmptyStrings(
                    table, table.columns().get(index), sample, scan.location().span());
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
    NodeComment comment =
        renamings.stream().map(NodeComment::of).reduce(translator.comment(scan), NodeComment::and);
    LoadWriter load = new LoadWriter(table, format, declared, translator);
    PigRelation loaded = load.write(comment, columns, scan.location().span());
    return load.usesCsvLoader() ? withEmptyAsNull(loaded, usage, translator) : loaded;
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

  static String fieldName(
      Table table, String column, PigNameAllocator names, Consumer<String> explain) {
    String plain = PigNameAllocator.sanitized(column);
    String name = names.field(PigKeywords.isFieldName(plain) ? plain : table.name() + "_" + plain);
    if (!name.equals(column)) {
      explain.accept(
          "Pig cannot name a field \"" + column + "\", so that column is called " + name + ".");
    }
    return name;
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
