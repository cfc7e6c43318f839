package dev.duroc.translate.sql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.duroc.algebra.FileFormat;
import dev.duroc.builtin.form.Dialect;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.Kind;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.latin.plan.Node;
import dev.duroc.latin.plan.Relation;
import dev.duroc.translate.sql.query.Expr;
import dev.duroc.translate.sql.query.Lexicon;
import dev.duroc.translate.sql.query.ScriptPrinter;
import dev.duroc.translate.sql.query.Source;
import dev.duroc.translate.sql.query.Table;
import dev.duroc.translate.sql.query.Warnings;
import dev.duroc.translate.sql.scalar.Conversions;
import dev.duroc.translate.sql.scalar.Refusal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The tables of a script: one for each LOAD, and one for each STORE, which a later LOAD may read.
 */
final class Loads {
  /** The table that stands for what a STORE has written. */
  private record Stored(Table table, FileFormat format) {}

  private final ScriptPrinter printer;
  private final Lexicon lexicon;
  private final Widths widths;
  private final Map<List<Object>, Table> tables = new HashMap<>();
  private final Map<String, Stored> stores = new HashMap<>();

  Loads(ScriptPrinter printer, Lexicon lexicon, Widths widths) {
    this.printer = printer;
    this.lexicon = lexicon;
    this.widths = widths;
  }

  void widen(Relation load, int width) {
    widths.widen(load, width);
  }

  void requireWidth(Relation load) {
    widths.require(load);
  }

  void stored(String path, Table table, FileFormat format) {
    stores.put(CharMatcher.is('/').trimTrailingFrom(path) + "/", new Stored(table, format));
  }

  Rows files(Relation relation, Node.Load load, Relations relations) {
    String path = load.location().path();
    for (Map.Entry<String, Stored> store : stores.entrySet()) {
      if (Splitter.on(',')
          .splitToStream(path)
          .anyMatch(part -> (part + "/").startsWith(store.getKey()))) {
        return readBack(relation, load, store.getValue(), relations);
      }
    }
    Schema declared = relation.schema();
    Schema schema =
        declared != null
            ? declared
            : Schema.of(Collections.nCopies(widths.of(relation), Field.unnamed(PigType.BYTEARRAY)));
    Table table =
        tables.computeIfAbsent(
            List.of(path, load.format(), schema),
            unused -> {
              Table made = declare(Relations.nameOf(relation), schema);
              Declarations declarations = new Declarations(lexicon, load);
              List<String> comments = new ArrayList<>(relations.quotes(relation));
              List<Diagnostic> doubts =
                  doubts(relation).stream()
                      .map(doubt -> Warnings.of(doubt, relation.span()))
                      .toList();
              doubts.stream().map(Warnings::comment).forEach(comments::add);
              printer.offer(
                  made,
                  name ->
                      Stream.concat(comments.stream(), declarations.advice(name).stream()).toList(),
                  doubts,
                  declarations.options());
              return made;
            });
    return new Rows(
        table,
        relation.alias(),
        new Value.Tuple(fields(table), declared == null ? new Value.Ragged(relation, 0) : null),
        Order.NONE);
  }

  /** What a table cannot hold as Pig would read it. */
  private List<String> doubts(Relation load) {
    Schema schema = load.schema();
    if (schema == null) {
      return List.of(widths.explain(load));
    }
    List<Kind> kinds = Lists.transform(schema.fields(), field -> field.type().kind());
    List<String> doubts = new ArrayList<>();
    if (kinds.contains(Kind.DATETIME)) {
      doubts.add(Conversions.OFFSET_IS_LOST);
    }
    if (kinds.contains(Kind.BIGDECIMAL)
        && !lexicon.dialect().isOneOf(Dialect.DUROC, Dialect.POSTGRESQL)) {
      doubts.add("a bigdecimal has ten places here, so a value with more is rounded.");
    }
    return doubts;
  }

  /** What HCatLoader reads is a table already. */
  Rows table(Relation relation, Node.Planned planned) {
    Matcher loader =
        Pattern.compile("(?i)LOAD\\s*'(?:\\w+\\.)*(\\w+)'").matcher(relation.span().text());
    if (!loader.lookingAt()) {
      throw Diagnostic.unsupported("translating a script that holds a query")
          .fix("make the query a view, and LOAD that with HCatLoader")
          .toException();
    }
    Table table =
        tables.computeIfAbsent(
            List.of(loader.group(1)),
            unused -> {
              Table made = Table.stored(loader.group(1));
              planned
                  .plan()
                  .getRowType()
                  .getFieldList()
                  .forEach(
                      column ->
                          made.declare(
                              column.getName(),
                              requireNonNull(relation.schema())
                                  .get(column.getIndex())
                                  .type()
                                  .kind()));
              printer.assume(made);
              return made;
            });
    return new Rows(table, relation.alias(), new Value.Tuple(fields(table)), Order.NONE);
  }

  private static Table declare(String name, Schema schema) {
    Table table = Table.stored(name);
    for (String field : Export.namesOf(schema)) {
      int position = table.columns().size();
      table.declare(
          requireNonNullElse(field, "field" + position), schema.get(position).type().kind());
    }
    return table;
  }

  private static List<Value> fields(Table table) {
    Source source = new Source(table);
    return table.columns().stream()
        .<Value>map(
            column ->
                column.kind().isComplex()
                    ? new Value.Lacking(column.kind().withArticle() + " that is read from a file")
                    : new Value.Single(source.get(column)))
        .toList();
  }

  /** The fields go by position, and by way of text, as they would through a file. */
  private Rows readBack(Relation relation, Node.Load load, Stored stored, Relations relations) {
    if (!stored.format().equals(load.format()) || load.location().path().contains(",")) {
      throw Refusal.of("a LOAD that reads what a STORE wrote in another way")
          .fix("use the stored alias itself")
          .toException();
    }
    Frame frame =
        new Rows(stored.table(), null, new Value.Tuple(fields(stored.table())), Order.NONE)
            .open(lexicon);
    Scope scope = relations.scope(relation, frame);
    Conversions conversions = new Conversions(frame.sql());
    Schema schema = relation.schema();
    List<Value> fields = new ArrayList<>();
    for (int i = 0; i < (schema == null ? stored.table().columns().size() : schema.size()); i++) {
      Expr value = new Tuples(scope).field(frame.row(), i).expr();
      Kind kind = schema == null ? Kind.BYTEARRAY : schema.get(i).type().kind();
      Expr text =
          value.isText()
              ? Expr.of(value.kind(), "NULLIF($0, '')", value)
              : conversions.cast(value, Kind.CHARARRAY);
      fields.add(
          kind.isComplex()
              ? new Value.Lacking(kind.withArticle() + " that is read from a file")
              : new Value.Single(
                  kind == value.kind() && !value.isText() ? value : conversions.cast(text, kind)));
    }
    frame.set(new Value.Tuple(fields), Order.NONE);
    frame.select().quotes().addAll(relations.quotes(relation));
    return frame.close(Relations.nameOf(relation), schema);
  }
}
