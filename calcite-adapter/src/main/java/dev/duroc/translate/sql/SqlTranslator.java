package dev.duroc.translate.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import dev.duroc.algebra.FileFormat;
import dev.duroc.builtin.form.Dialect;
import dev.duroc.builtin.type.Kind;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.plan.Node;
import dev.duroc.latin.plan.Relation;
import dev.duroc.latin.plan.Term;
import dev.duroc.translate.sql.query.Expr;
import dev.duroc.translate.sql.query.Lexicon;
import dev.duroc.translate.sql.query.ScriptPrinter;
import dev.duroc.translate.sql.query.Table;
import dev.duroc.translate.sql.query.Warnings;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.io.FilenameUtils;

/**
 * Turns the relations that a script shows or stores into statements of SQL. Each LOAD that they
 * need becomes a CREATE TABLE, and each other alias that matters a table in a WITH.
 *
 * <pre>{@code
 * SqlTranslator translator = new SqlTranslator(Dialect.DUCKDB, load -> OptionalInt.empty());
 * translator.dump(relation, statement.span());
 * String sql = translator.finish(true, System.err::println);
 * }</pre>
 */
public final class SqlTranslator {
  /** One go at the whole script. There is another if a table without a schema was too narrow. */
  private record Pass(ScriptPrinter printer, Loads loads) {}

  private final Lexicon lexicon;
  private final Widths widths;
  private final Quotes quotes = new Quotes();
  private final List<Consumer<Pass>> steps = new ArrayList<>();

  /**
   * Starts an empty script.
   *
   * @param widths how many fields the files of a LOAD have, if they are there to be looked at
   */
  public SqlTranslator(Dialect dialect, Function<Node.Load, OptionalInt> widths) {
    this.lexicon = new Lexicon(dialect);
    this.widths = new Widths(widths);
  }

  /** Tells of a statement of the script, so that it can be quoted with its comments. */
  public void read(Span statement) {
    quotes.add(statement);
  }

  /** Says that a statement, such as a file command, is not part of the translation. */
  public void leaveOut(Span statement) {
    steps.add(
        pass -> {
          pass.printer().remark(List.of("Left out: " + statement.text()));
          pass.printer()
              .warn(Warnings.of("commands have no SQL form, and are left out.", statement));
        });
  }

  /** Adds a query. */
  public void dump(Relation relation, Span statement) {
    steps.add(
        pass -> {
          Table result = result(relation, statement, pass, true);
          pass.printer().query(result);
        });
  }

  /** Adds a CREATE TABLE ... AS, whose table is named after the path. */
  public void store(Relation relation, Span statement, String path, FileFormat format) {
    String last =
        FilenameUtils.getBaseName(CharMatcher.is('/').trimTrailingFrom(path))
            .replaceAll("\\W+", "_");
    steps.add(
        pass -> {
          Table result = result(relation, Span.NOWHERE, pass, false);
          Table table = Table.stored(last.matches("[A-Za-z].*") ? last : "stored_" + last);
          result.columns().forEach(column -> table.declare(column.wish(), column.kind()));
          pass.printer()
              .createAs(
                  table, result, statement.equals(Span.NOWHERE) ? List.of() : quotes.of(statement));
          pass.loads().stored(path, table, format);
        });
  }

  /** Adds an INSERT into a table that is there. */
  public void insert(Relation relation, Span statement, String table) {
    steps.add(
        pass ->
            pass.printer()
                .insert(table, result(relation, Span.NOWHERE, pass, false), quotes.of(statement)));
  }

  /**
   * The script, with or without comments. What has no SQL form is named by a {@link
   * DurocException}.
   */
  public String finish(boolean comments, Consumer<Diagnostic> warnings) {
    ScriptPrinter printer;
    do {
      printer = new ScriptPrinter(lexicon, comments);
      Pass pass = new Pass(printer, new Loads(printer, lexicon, widths));
      steps.forEach(step -> step.accept(pass));
    } while (widths.takeGrown());
    printer.warnings().forEach(warnings);
    return printer.text();
  }

  /** The last SELECT of a query. A tuple is a column for each of its fields, and a bag its text. */
  private Table result(Relation relation, Span statement, Pass pass, boolean shown) {
    Relations relations = new Relations(pass.loads(), lexicon, quotes);
    try {
      Schema schema = relation.schema();
      boolean hasBags =
          schema != null && schema.fields().stream().anyMatch(field -> field.type().is(Kind.BAG));
      Rows rows =
          hasBags
              ? relations
                  .over(relation, scope -> printBags(scope, relation))
                  .close(Relations.nameOf(relation) + "_printed", schema)
              : relations.rows(relation);
      Frame frame = rows.open(lexicon);
      Scope scope = relations.scope(relation, frame);
      if (frame.row() instanceof Value.Tuple row
          && row.ragged() != null
          && ((Node.Load) row.ragged().load().node()).format() instanceof FileFormat.Loader) {
        widths.require(row.ragged().load());
      }
      if (schema != null
          && schema.fields().stream().anyMatch(field -> field.type().is(Kind.TUPLE))) {
        scope
            .sql()
            .at(relation.span())
            .warn("a tuple becomes a column for each field, so a null one is NULL in each.");
      }
      List<Expr> columns = scope.columns(frame.row());
      Order order = frame.order();
      if (order.stated()
          || (shown && order.keys().stream().map(Order.Key::value).allMatch(columns::contains))) {
        frame.select().orderBy().addAll(order.in(frame));
      }
      if (!statement.equals(Span.NOWHERE)) {
        frame.select().quotes().addAll(quotes.of(statement));
      }
      Table result = Table.inline("result", List.of(frame.select()));
      columns.forEach(column -> result.show(Export.nameOf(column), List.of(column)));
      return result;
    } catch (DurocException e) {
      throw e.orAt(relation.span());
    }
  }

  private static void printBags(Scope scope, Relation relation) {
    List<Value> fields = new ArrayList<>();
    for (int i = 0; i < requireNonNull(relation.schema()).size(); i++) {
      Term field = new Term.Get(relation.row(), i);
      fields.add(
          field.kind() == Kind.BAG
              ? new Value.Single(new Folds(scope).printed(field))
              : scope.value(field));
    }
    scope.sql().note("SQL has no bags, so each is given as the text that Pig prints.");
    scope.frame().set(new Value.Tuple(fields), scope.frame().order());
  }
}
