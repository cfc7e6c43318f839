package dev.duroc.translate.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import dev.duroc.algebra.Plugin;
import dev.duroc.algebra.Routine;
import dev.duroc.builtin.type.Kind;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.latin.plan.Term;
import dev.duroc.translate.sql.query.Expr;
import dev.duroc.translate.sql.scalar.Calls;
import dev.duroc.translate.sql.scalar.Choices;
import dev.duroc.translate.sql.scalar.Operators;
import dev.duroc.translate.sql.scalar.Phrasing;
import dev.duroc.translate.sql.scalar.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlKind;

/** Translates terms, in a frame in which some rows are in view. */
record Scope(Relations relations, Frame frame, Map<Term.Row, Value> rows) {
  Scope with(Term.Row variable, Value row) {
    return new Scope(
        relations,
        frame,
        ImmutableMap.<Term.Row, Value>builder().putAll(rows).put(variable, row).buildKeepingLast());
  }

  Scope of(Value.Deferred deferred) {
    return new Scope(relations, frame, deferred.rows());
  }

  Phrasing sql() {
    return frame.sql();
  }

  Expr expr(Term term) {
    return value(term).expr();
  }

  List<Expr> exprs(List<Term> terms) {
    return terms.stream().map(this::expr).toList();
  }

  /** The expressions of a value, which are several if it is a tuple. */
  List<Expr> columns(Value value) {
    return value instanceof Value.Single || value instanceof Value.Lacking
        ? List.of(value.expr())
        : new Tuples(this)
            .fields(value).stream().flatMap(field -> columns(field).stream()).toList();
  }

  Value value(Term term) {
    if (term instanceof Term.Constant constant) {
      return constant.kind().isComplex()
              && constant.type().fields() != null
              && constant.kind() == Kind.TUPLE
          ? new Value.Tuple(
              requireNonNull(constant.type().fields()).fields().stream()
                  .map(field -> value(new Term.Constant(null, field.type())))
                  .toList())
          : new Value.Single(new Expr.Literal(constant.kind(), constant.value()));
    } else if (term instanceof Term.Row row) {
      return requireNonNull(rows.get(row));
    } else if (term instanceof Term.Get get) {
      return new Tuples(this).field(value(get.tuple()), get.position());
    } else if (term instanceof Term.Fold fold) {
      return new Value.Single(new Folds(this).aggregate(fold));
    } else if (term instanceof Term.Scalar scalar) {
      Frame one = relations.rows(scalar.relation()).open(sql().lexicon());
      Value field =
          new Tuples(new Scope(relations, one, Map.of())).field(one.row(), scalar.position());
      return new Value.Single(Expr.Subquery.of(one.select(), field.expr()));
    } else if (term instanceof Term.Algebraic call) {
      Diagnostic refusal = Refusal.ofCode(call.whole().getName());
      throw (call.whole() instanceof Routine routine ? refusal.at(routine.span()) : refusal)
          .toException();
    }
    Term.Apply call = (Term.Apply) term;
    if (!(call.operator() instanceof Routine routine)) {
      return operator(call);
    }
    try {
      return routine(routine, call);
    } catch (DurocException e) {
      throw e.orAt(routine.span());
    }
  }

  /** The name of the routine that a term calls, or else nothing. */
  static String nameOf(Term term) {
    return term instanceof Term.Apply call && call.operator() instanceof Routine routine
        ? routine.getName()
        : "";
  }

  private Value routine(Routine routine, Term.Apply call) {
    List<Term> operands = call.operands();
    String name = routine.getName();
    if (!routine.bound().isEmpty() && routine.bound().get(0) instanceof Plugin) {
      if (call.kind().isComplex()
          || operands.get(0).operands().stream().anyMatch(each -> each.kind().isComplex())) {
        throw Refusal.ofCode(name).toException();
      }
      return new Value.Single(
          new Calls(sql()).call(routine, call.kind(), columns(value(operands.get(0)))));
    } else if (name.equals("RETYPE") || name.equals("PROVIDED")) {
      return value(operands.get(0));
    } else if (call.kind().isComplex()) {
      return new Tuples(this).made(call).orElseGet(() -> new Value.Deferred(call, rows));
    } else if (name.equals("BagToString")) {
      return new Value.Single(
          new Folds(this)
              .joined(
                  operands.get(0), operands.size() > 1 ? expr(operands.get(1)) : Expr.text("_")));
    } else if (name.equals("PART")) {
      return new Tuples(this)
          .field(
              value(operands.get(0)),
              (Integer) Phrasing.constant(expr(operands.get(1)), "a position"));
    } else if (name.equals("SIZE")
        && operands.get(0).kind() == Kind.TUPLE
        && value(operands.get(0)) instanceof Value.Tuple tuple
        && tuple.ragged() == null) {
      return new Value.Single(new Expr.Literal(Kind.LONG, (long) tuple.fields().size()));
    } else if (operands.stream().anyMatch(operand -> operand.kind() == Kind.MAP)) {
      throw Refusal.of("a map")
          .fix("give each value that is needed a field of its own")
          .toException();
    }
    return new Value.Single(
        new Calls(sql().at(routine.span())).call(routine, call.kind(), exprs(operands)));
  }

  private Value operator(Term.Apply call) {
    List<Term> operands = call.operands();
    SqlKind kind = call.operator().getKind();
    if (kind == SqlKind.ROW) {
      return new Value.Tuple(operands.stream().map(this::value).toList());
    } else if (call.kind().isComplex()) {
      return new Value.Deferred(call, rows);
    }
    return new Value.Single(
        switch (kind) {
          case AND -> Expr.all(exprs(operands));
          case OR -> Operators.any(exprs(operands));
          case NOT -> Operators.not(expr(operands.get(0)));
          case IS_NOT_TRUE -> Operators.isNotTrue(expr(operands.get(0)));
          case IS_NULL -> isNull(value(operands.get(0)));
          case IS_NOT_NULL -> Operators.not(isNull(value(operands.get(0))));
          case CASE -> choice(operands);
          default ->
              new Operators(sql()).compare(kind, expr(operands.get(0)), expr(operands.get(1)));
        });
  }

  private Expr isNull(Value value) {
    return value instanceof Value.Deferred deferred && deferred.term().kind() == Kind.TUPLE
        ? new Tuples(of(deferred)).isNull(deferred.term())
        : value instanceof Value.Grouped
            ? new Expr.Literal(Kind.BOOLEAN, false)
            : Operators.isNull(value.expr());
  }

  /** The binder follows each test with one for its being null, which SQL can often say better. */
  private Expr choice(List<Term> operands) {
    List<Expr> tests = new ArrayList<>();
    List<Expr> results = new ArrayList<>();
    List<Term> rest = operands;
    while (rest.size() > 1) {
      tests.add(expr(rest.get(0)));
      results.add(expr(rest.get(1)));
      rest = rest.subList(isGuarded(rest) ? 4 : 2, rest.size());
      if (rest.size() == 1
          && rest.get(0) instanceof Term.Apply inner
          && inner.operator().getKind() == SqlKind.CASE) {
        rest = inner.operands();
      }
    }
    results.add(expr(rest.get(0)));
    return new Choices(sql()).strict(tests, results);
  }

  private static boolean isGuarded(List<Term> branches) {
    return branches.size() > 3
        && branches.get(2) instanceof Term.Apply guard
        && guard.operator().getKind() == SqlKind.IS_NULL
        && guard.operands().get(0).equals(branches.get(0));
  }
}
