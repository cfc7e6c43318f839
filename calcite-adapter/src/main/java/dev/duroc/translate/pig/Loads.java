package dev.duroc.translate.pig;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileScan;
import dev.duroc.builtin.type.PigType;
import dev.duroc.catalog.Table;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Declaration;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.Lexicon;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.Text;
import dev.duroc.sql.Clauses;
import dev.duroc.translate.pig.expression.Term;
import dev.duroc.translate.pig.expression.Terms;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.type.SqlTypeName;

/** A table becomes a LOAD, and then a FOREACH if missing text has to be turned into NULL. */
final class Loads {
  private static final String CSV_LOADER = "org.apache.pig.piggybank.storage.CSVExcelStorage";

  private Loads() {}

  static Relation translate(Table table, FileScan scan, Demand demand, Translation translation) {
    Script script = translation.script();
    FileFormat.Table format = Loadability.require(table, scan.location().span());
    translation.quote(scan, Clauses.Clause.FROM);
    Names names = new Names();
    SortedMap<Integer, Declaration> declared = new TreeMap<>();
    SortedMap<Integer, Relation.Column> columns = new TreeMap<>();
    for (RelDataTypeField field : scan.getRowType().getFieldList()) {
      int index = field.getIndex();
      // Pig has no type for a time of day, but can pass one on as text.
      boolean passedOn =
          field.getType().getSqlTypeName() == SqlTypeName.TIME && !demand.inspected().get(index);
      PigType type = passedOn ? PigType.CHARARRAY : Terms.pigType(field.getType());
      String name =
          fieldName(
              table,
              field.getName(),
              names,
              demand.used().get(index) ? script::explain : unused -> {});
      declared.put(table.columns().get(index).position(), Declaration.of(name, type));
      if (demand.used().get(index)) {
        Loadability.requireReadable(table, table.columns().get(index), scan.location().span());
        columns.put(
            index,
            new Relation.Column(
                name, Term.of(Expression.reference(name), type, field.getType().isNullable())));
      }
    }
    for (int position = 0; position < declared.lastKey(); position++) {
      declared.computeIfAbsent(position, unused -> Declaration.of(names.field("undeclared"), null));
    }
    Operator load =
        new Operator.Load(
            Span.NOWHERE,
            Text.of(table.path()),
            loader(format, script),
            ImmutableList.copyOf(declared.values()));
    List<String> fields =
        declared.values().stream().map(field -> requireNonNull(field.name())).toList();
    Relation loaded =
        new Relation(script.load(table.name(), load), fields, columns, List.of(), table);
    if (table.preview().blankLines()) {
      loaded = withoutBlankLines(loaded, format, declared, scan.location().span(), script);
    }
    return format.dialect().quoted() ? withNullText(loaded, demand, script) : loaded;
  }

  /** The lines of a table's files, of which there is at least one if they have a header. */
  static String lines(Table table, Script script) {
    return script.load(
        "file_lines",
        new Operator.Load(
            Span.NOWHERE,
            Text.of(table.path()),
            FunctionSpec.of("TextLoader"),
            ImmutableList.of(Declaration.of("line", PigType.CHARARRAY))));
  }

  private static String fieldName(
      Table table, String column, Names names, Consumer<String> explain) {
    String plain = Names.sanitized(column);
    String name = names.field(Lexicon.isFieldName(plain) ? plain : table.name() + "_" + plain);
    if (!name.equals(column)) {
      explain.accept(
          "Pig cannot name a field \"" + column + "\", so that column is called " + name + ".");
    }
    return name;
  }

  private static FunctionSpec loader(FileFormat.Table format, Script script) {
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

  /** A blank line lacks every field but the first, so one that no row can lack gives it away. */
  private static Relation withoutBlankLines(
      Relation loaded,
      FileFormat.Table format,
      Map<Integer, Declaration> declared,
      Span mention,
      Script script) {
    Table table = loaded.source();
    Table.Column telling =
        table.columns().stream()
            .filter(
                column ->
                    (column.type().name() == SqlTypeName.VARCHAR && format.dialect().quoted())
                        ? column.position() > 0
                        : !column.nullable())
            .findFirst()
            .orElseThrow(
                () ->
                    Terms.refusal("a file with blank lines")
                        .at(mention)
                        .because("Pig would read each as a row of NULLs")
                        .fix("remove them from `" + table.path() + "`")
                        .toException());
    Expression field =
        Expression.reference(
            requireNonNull(requireNonNull(declared.get(telling.position())).name()));
    script.explain("The file has blank lines, which SQL passes over and Pig reads as rows.");
    return loaded.as(
        script.assign(
            "filled_lines",
            new Operator.Filter(
                Span.NOWHERE,
                Name.of(loaded.alias()),
                new Expression.IsNull(Span.NOWHERE, field, true))));
  }

  /** Text that is only passed on needs no cleaning, since Pig writes '' and NULL alike. */
  private static Relation withNullText(Relation loaded, Demand demand, Script script) {
    SortedMap<Integer, Relation.Column> columns = new TreeMap<>(loaded.columns());
    for (int index : demand.inspected()) {
      Term text = loaded.term(index);
      if (text.type().equals(PigType.CHARARRAY) && text.nullable()) {
        Term cleaned =
            Term.choice(
                text.compare(Expression.Op.EQUAL, Term.literal("")),
                Term.nullOf(text.type()),
                text);
        columns.put(index, new Relation.Column(loaded.column(index).name(), cleaned));
      }
    }
    if (columns.equals(loaded.columns())) {
      return loaded;
    }
    script.explain("The loader reads a missing text as '', where SQL has NULL.");
    return loaded.with(columns).settle("cleaned", script);
  }
}
