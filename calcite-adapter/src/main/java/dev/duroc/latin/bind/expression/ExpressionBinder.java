package dev.duroc.latin.bind.expression;

import static dev.duroc.builtin.type.PigType.BOOLEAN;
import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.builtin.MapFunctions;
import dev.duroc.builtin.type.Kind;
import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.latin.bind.scope.Fields;
import dev.duroc.latin.bind.scope.NameErrors;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.bind.scope.TypeErrors;
import dev.duroc.latin.bind.scope.Value;
import dev.duroc.latin.plan.Term;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Expression.Op;
import dev.duroc.latin.syntax.FunctionSpec;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Binds the expressions of one scope. */
public final class ExpressionBinder implements Expression.Visitor<Value> {
  private final Scope scope;
  private final Operations operations;

  public ExpressionBinder(Scope scope) {
    this.scope = scope;
    this.operations = new Operations(scope);
  }

  public Value bind(Expression expression) {
    Value value = expression.accept(this);
    if (expression instanceof Expression.Choice
        || expression instanceof Expression.Case
        || expression instanceof Expression.In) {
      Sizes.check(value);
    }
    return value;
  }

  /** Binds an expression in a list, where {@code *} and a range stand for several values. */
  public List<Value> expand(Expression expression) {
    if (expression instanceof Expression.Star) {
      return Value.fieldsOf(scope.row(), expression.span());
    } else if (expression instanceof Expression.Range range) {
      return Fields.range(scope.row(), range, scope.label());
    }
    return List.of(bind(expression));
  }

  public List<Value> expand(List<Expression> expressions) {
    List<Value> values = new ArrayList<>();
    expressions.forEach(expression -> values.addAll(expand(expression)));
    return values;
  }

  public Term condition(Expression expression) {
    Value value = bind(expression);
    if (value.kind() != Kind.BOOLEAN && value.kind() != Kind.BYTEARRAY) {
      throw TypeErrors.notACondition(value);
    }
    scope.environment().pigRules().condition(value);
    return Coercion.to(BOOLEAN, value.term());
  }

  /** The condition of a FILTER. */
  public Term filter(Expression expression) {
    return expression instanceof Expression.Binary binary
            && (binary.op() == Op.EQUAL || binary.op() == Op.NOT_EQUAL)
        ? comparison(binary, ", so this keeps no rows")
        : condition(expression);
  }

  private Term comparison(Expression.Binary binary, String ifNeverTrue) {
    Value left = bind(binary.left());
    Value right = bind(binary.right());
    operations.warnOfNullComparison(binary, left, right, ifNeverTrue);
    return operations.compare(binary, left, right);
  }

  @Override
  public Value visit(Expression.Literal literal) {
    return Value.unnamed(Constants.of(literal.value()), literal.span());
  }

  @Override
  public Value visit(Expression.Reference reference) {
    Value value =
        scope
            .find(reference.name(), reference.span())
            .orElseThrow(() -> NameErrors.unknown(scope, reference.name(), reference.span()));
    if (scope.isNested()) {
      scope.environment().pigRules().nested(value, scope.relation());
    }
    return value;
  }

  @Override
  public Value visit(Expression.Position position) {
    return Fields.get(scope.row(), position, scope.label());
  }

  @Override
  public Value visit(Expression.Star star) {
    throw severalFields(star);
  }

  @Override
  public Value visit(Expression.Range range) {
    throw severalFields(range);
  }

  private static DurocException severalFields(Expression expression) {
    return TypeErrors.mismatch(
            "`"
                + expression.span().text()
                + "` stands for several fields, and one value is needed here",
            expression.span())
        .fix("name one field")
        .toException();
  }

  @Override
  public Value visit(Expression.Projection projection) {
    return Projections.scalar(scope, projection)
        .orElseGet(() -> Projections.of(bind(projection.base()), projection));
  }

  @Override
  public Value visit(Expression.Lookup lookup) {
    Value map = bind(lookup.map());
    if (map.kind() != Kind.MAP && map.kind() != Kind.BYTEARRAY) {
      throw TypeErrors.needs(
          "`#`",
          "a map",
          map,
          map.kind().isComplex() ? "take a field with a dot" : "declare the field `map[]` in LOAD");
    }
    Term typed = Coercion.to(Kind.MAP, map.term());
    return Value.unnamed(
        Term.apply(
            MapFunctions.LOOKUP,
            typed.type().element(),
            typed,
            new Term.Constant(lookup.key(), CHARARRAY)),
        lookup.span());
  }

  @Override
  public Value visit(Expression.Cast cast) {
    Value operand = bind(cast.operand());
    if (cast.type().is(Kind.DOUBLE) || cast.type().is(Kind.FLOAT)) {
      operations.warnOfLostFraction(operand, "it is made " + cast.type().kind().withArticle());
    }
    scope.environment().pigRules().cast(operand, cast.type().kind());
    return Coercion.explicit(cast.type(), operand).at(cast.span());
  }

  @Override
  public Value visit(Expression.Negate negate) {
    return Value.unnamed(operations.negate(bind(negate.operand())), negate.span());
  }

  @Override
  public Value visit(Expression.Not not) {
    return Value.unnamed(Operations.not(condition(not.operand())), not.span());
  }

  @Override
  public Value visit(Expression.Binary binary) {
    Op op = binary.op();
    if (op == Op.OR
        && binary.left() instanceof Expression.Binary test
        && test.op() == Op.EQUAL
        && binary.right() instanceof Expression.Literal other
        && (other.value() instanceof Number || other.value() instanceof String)) {
      throw TypeErrors.bareAlternative(test, other);
    }
    Term term =
        switch (op) {
          case AND, OR ->
              Term.apply(
                  op == Op.AND ? SqlStdOperatorTable.AND : SqlStdOperatorTable.OR,
                  BOOLEAN,
                  condition(binary.left()),
                  condition(binary.right()));
          case MATCHES -> operations.matches(bind(binary.left()), bind(binary.right()));
          case ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER ->
              operations.arithmetic(op, bind(binary.left()), bind(binary.right()));
          case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
              comparison(binary, "");
        };
    return Value.unnamed(term, binary.span());
  }

  @Override
  public Value visit(Expression.IsNull test) {
    return Value.unnamed(
        Operations.isNull(bind(test.operand()).term(), test.negated()), test.span());
  }

  @Override
  public Value visit(Expression.In in) {
    return Value.unnamed(Operations.in(equalities(in.operand(), in.candidates())), in.span());
  }

  /** Each comparison casts for itself, so a bytearray may be read as a number and then as text. */
  private List<Term> equalities(Expression subject, List<Expression> candidates) {
    Value value = bind(subject);
    return candidates.stream()
        .map(
            candidate ->
                operations.compare(
                    new Expression.Binary(candidate.span(), Op.EQUAL, subject, candidate),
                    value,
                    bind(candidate)))
        .toList();
  }

  @Override
  public Value visit(Expression.Choice choice) {
    return Operations.choose(
        List.of(condition(choice.condition())),
        List.of(bind(choice.then()), bind(choice.otherwise())),
        choice.span());
  }

  @Override
  public Value visit(Expression.Case choice) {
    // Pig tries the branches of a CASE that has a subject from the last to the first.
    List<Expression.When> branches =
        choice.subject() == null ? choice.branches() : choice.branches().reverse();
    List<Expression> tested = Lists.transform(branches, Expression.When::test);
    List<Term> tests =
        choice.subject() == null
            ? tested.stream().map(this::condition).toList()
            : equalities(choice.subject(), tested);
    List<Value> results = new ArrayList<>();
    branches.forEach(branch -> results.add(bind(branch.result())));
    results.add(
        bind(requireNonNullElse(choice.otherwise(), new Expression.Literal(choice.span(), null))));
    return Operations.choose(tests, results, choice.span());
  }

  @Override
  public Value visit(Expression.Call call) {
    return new Calls(
            scope,
            call,
            scope
                .environment()
                .function(new FunctionSpec(call.span(), call.function(), ImmutableList.of())))
        .bind(this);
  }

  @Override
  public Value visit(Expression.Invoke call) {
    return UserCalls.invoke(scope, call, this);
  }

  @Override
  public Value visit(Expression.TupleOf tuple) {
    return Value.unnamed(Value.tuple(expand(tuple.fields())), tuple.span());
  }

  @Override
  public Value visit(Expression.BagOf bag) {
    List<Value> tuples = expand(bag.tuples());
    return Calls.builtin(
        "TOBAG", Expression.isConstant(bag) ? Constants.alike(tuples) : tuples, bag.span());
  }

  @Override
  public Value visit(Expression.MapOf map) {
    Value value = Calls.builtin("TOMAP", expand(map.keysAndValues()), map.span());
    // Pig does not work out the type of a constant map's values.
    return Expression.isConstant(map) ? value.with(Coercion.to(PigType.MAP, value.term())) : value;
  }
}
