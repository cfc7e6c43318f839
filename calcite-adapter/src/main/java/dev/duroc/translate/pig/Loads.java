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
import dev.duroc.sql.function.base.ValueKind;
import dev.duroc.translate.pig.expression.Term;
import dev.duroc.translate.pig.expression.Terms;
import dev.duroc.translate.pig.plan.Caption;
import dev.duroc.translate.pig.plan.Demand;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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

  static Relation translate(Table table, FileScan scan, Translation translation) {
    Script script = translation.script();
    Demand demand = translation.demand(scan);
    FileFormat.Table format = Loadability.require(table, scan.location().span());
    String owner = translation.captions().name(scan).orElse("");
    Names names = new Names();
    List<String> renamings = new ArrayList<>();
    SortedMap<Integer, Declaration> declared = new TreeMap<>();
    SortedMap<Integer, Relation.Column> columns = new TreeMap<>();
    for (RelDataTypeField field : scan.getRowType().getFieldList()) {
      int index = field.getIndex();
      // Pig has no type for a time of day, but can pass one on as text.
      boolean passedOn =
          (!demand.used().get(index) && ValueKind.of(field.getType()) == ValueKind.OTHER)
              || (field.getType().getSqlTypeName() == SqlTypeName.TIME
                  && !demand.inspected().get(index));
      PigType type = passedOn ? PigType.CHARARRAY : Terms.pigType(field.getType());
      String name =
          fieldName(
              table,
              field.getName(),
              names,
              demand.used().get(index) ? renamings::add : unused -> {});
      declared.put(table.columns().get(index).position(), Declaration.of(name, type));
      if (demand.used().get(index)) {
        Loadability.requireReadable(table, table.columns().get(index), scan.location().span());
        columns.put(
            index,
            new Relation.Column(
                name,
                Term.of(Expression.reference(name), type, field.getType().isNullable()),
                owner));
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
    Caption caption =
        renamings.stream().map(Caption::saying).reduce(translation.caption(scan), Caption::and);
    script.reading(table);
    String subject = Names.sanitized(table.name()).toLowerCase(Locale.ROOT);
    Relation loaded =
        new Relation(
            script.load(table.name(), caption, load),
            fields,
            columns,
            subject,
            Relation.Pending.NONE);
    if (table.preview().blankLines()) {
      loaded = withoutBlankLines(loaded, table, format, declared, scan.location().span(), script);
    }
    return format.dialect().quoted() ? withNullText(loaded, demand) : loaded;
  }

  /**
   * Some lines, of which there is at least one whatever the tables hold: those of a table with a
   * header, else of the file that declares it, else of whatever files there are.
   */
  static String lines(Caption caption, Script script) {
    String path = script.latestTable().map(Loads::filledFile).orElse("*.*");
    script.say(caption);
    Operator load =
        new Operator.Load(
            Span.NOWHERE,
            Text.of(path),
            FunctionSpec.of("TextLoader"),
            ImmutableList.of(Declaration.of("line", PigType.CHARARRAY)));
    if (script.has(load)) {
      script.ignoresFields();
    }
    return script.load("file_lines", Caption.NONE, load);
  }

  private static String filledFile(Table table) {
    boolean header = table.format() instanceof FileFormat.Table format && format.header();
    return !header && table.columns().get(0).span().source().name().endsWith("schema.sql")
        ? "schema.sql"
        : table.path();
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
      Table table,
      FileFormat.Table format,
      Map<Integer, Declaration> declared,
      Span mention,
      Script script) {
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
            loaded.subject(),
            new Operator.Filter(
                Span.NOWHERE,
                Name.of(loaded.alias()),
                new Expression.IsNull(Span.NOWHERE, field, true))));
  }

  /** Text that is only passed on needs no cleaning, since Pig writes '' and NULL alike. */
  private static Relation withNullText(Relation loaded, Demand demand) {
    SortedMap<Integer, Relation.Column> columns = new TreeMap<>(loaded.columns());
    for (int index : demand.inspected()) {
      Term text = loaded.term(index);
      if (text.type().equals(PigType.CHARARRAY) && text.nullable()) {
        Term cleaned =
            Term.choice(
                text.compare(Expression.Op.EQUAL, Term.literal("")),
                Term.nullOf(text.type()),
                text);
        columns.put(index, loaded.column(index).with(cleaned));
      }
    }
    if (columns.equals(loaded.columns())) {
      return loaded;
    }
    return loaded
        .with(columns)
        .saying(
            Caption.NONE.named("clean_" + loaded.subject()),
            List.of("The loader reads a missing text as '', where SQL has NULL."));
  }
}
