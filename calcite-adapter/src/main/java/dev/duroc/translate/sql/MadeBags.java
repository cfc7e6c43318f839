package dev.duroc.translate.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.duroc.builtin.Shapes;
import dev.duroc.builtin.type.Kind;
import dev.duroc.latin.plan.Term;
import dev.duroc.translate.sql.query.Expr;
import dev.duroc.translate.sql.query.Select;
import dev.duroc.translate.sql.query.Source;
import dev.duroc.translate.sql.query.Table;
import dev.duroc.translate.sql.scalar.Choices;
import dev.duroc.translate.sql.scalar.Conversions;
import dev.duroc.translate.sql.scalar.Operators;
import dev.duroc.translate.sql.scalar.Patterns;
import dev.duroc.translate.sql.scalar.Refusal;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.util.Util;

/** The bags that functions make of one row's fields. */
record MadeBags(Scope scope) {
  Bag of(Term.Apply call) {
    scope.frame().requireUngrouped();
    List<Term> operands = call.operands();
    Patterns patterns = new Patterns(scope.sql());
    return switch (Scope.nameOf(call)) {
      case "TOKENIZE" -> {
        Expr text = scope.expr(operands.get(0));
        Expr delimiters =
            operands.size() > 1 ? scope.expr(operands.get(1)) : Patterns.USUAL_DELIMITERS;
        yield unnested("token", text, patterns.tokens(text, delimiters), "$0 <> ''");
      }
      case "STRSPLITTOBAG" ->
          unnested(
              "piece",
              scope.expr(operands.get(0)),
              patterns.pieces(scope.exprs(operands)),
              "$0 IS NOT NULL");
      case "TOBAG" -> listed(operands.stream().map(scope::value).map(this::asTuple).toList());

      case "ROWS_OF" -> listed(List.of(List.of(scope.expr(operands.get(0)))));
      case "CUBE", "ROLLUP" -> listed(combinations(call));
      default -> throw Tuples.refusal(call);
    };
  }

  private List<Expr> asTuple(Value value) {
    return value instanceof Value.Single
        ? List.of(value.expr())
        : new Tuples(scope).fields(value).stream().map(Value::expr).toList();
  }

  private List<List<Expr>> combinations(Term.Apply call) {
    List<Expr> dimensions = scope.exprs(call.operands());
    Object[] all = dimensions.toArray();
    List<List<Expr>> tuples = new ArrayList<>();
    for (Tuple kept : Scope.nameOf(call).equals("CUBE") ? Shapes.cube(all) : Shapes.rollup(all)) {
      tuples.add(
          IntStream.range(0, all.length)
              .mapToObj(
                  i ->
                      kept.get(i) == null
                          ? Expr.nullOf(dimensions.get(i).kind())
                          : dimensions.get(i))
              .toList());
    }
    return tuples;
  }

  private Bag unnested(String name, Expr text, Expr array, String kept) {
    Table table = Table.unnested(name, array);
    Source source = new Source(table, null, true);
    Frame frame = new Frame(scope.sql().lexicon());
    frame.select().from().add(new Select.Join(JoinRelType.LEFT, source, List.of()));
    Expr element = source.get(table.columns().get(0));
    return Bag.lateral(table.wish(), frame, new Value.Tuple(List.of(new Value.Single(element))))
        .where(Expr.test(kept, element))
        .nullIf(text.isNeverNull() ? null : Operators.isNull(text));
  }

  /** A row for each tuple's number, and a CASE that picks each field by it. */
  private Bag listed(List<List<Expr>> tuples) {
    if (tuples.isEmpty()) {
      throw Refusal.of("an empty constant bag").toException();
    }
    Frame frame = new Frame(scope.sql().lexicon());
    if (tuples.size() == 1) {
      return Bag.lateral(
          "items", frame, new Value.Tuple(Lists.transform(tuples.get(0), Value.Single::new)));
    }
    Table numbers = Table.inline("items", tuples.stream().map(tuple -> new Select()).toList());
    Source source = new Source(numbers);
    Expr number =
        source.get(
            numbers.show(
                "item",
                IntStream.rangeClosed(1, tuples.size()).<Expr>mapToObj(Expr::number).toList()));
    frame.select().read(source);
    List<Value> fields = new ArrayList<>();
    for (int width = tuples.stream().mapToInt(List::size).max().orElseThrow();
        fields.size() < width; ) {
      List<Expr> values =
          new Conversions(scope.sql())
              .alike(
                  Lists.transform(
                      tuples,
                      tuple ->
                          requireNonNull(
                              Iterables.get(tuple, fields.size(), Expr.nullOf(Kind.BYTEARRAY)))));
      List<Expr> branches = new ArrayList<>();
      for (int i = 0; i < values.size() - 1; i++) {
        branches.addAll(List.of(Expr.test("$0 = $1", number, Expr.number(i + 1)), values.get(i)));
      }
      fields.add(new Value.Single(Choices.of(branches, Util.last(values))));
    }
    return Bag.lateral("items", frame, new Value.Tuple(fields))
        .sorted(Order.ascending(List.of(number), false));
  }
}
