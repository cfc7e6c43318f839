package dev.duroc.latin.bind.expression;

import static dev.duroc.builtin.type.PigType.BOOLEAN;
import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.builtin.MapFunctions;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.latin.bind.scope.FieldResolver;
import dev.duroc.latin.bind.scope.NameErrors;
import dev.duroc.latin.bind.scope.NamedExpression;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.bind.scope.TypeErrors;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Expression.Op;
import dev.duroc.latin.syntax.FunctionSpec;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Binds expressions in one scope: resolves names, checks types and inserts casts. */
public final class ExpressionBinder implements Expression.Visitor<NamedExpression> {
  private final Scope scope;
  private final OperationBinder operations;

  public ExpressionBinder(Scope scope) {
    this.scope = scope;
    this.operations = new OperationBinder(scope);
  }

  public NamedExpression bind(Expression expression) {
    NamedExpression value = expression.accept(this);
    if (expression instanceof Expression.Bincond
        || expression instanceof Expression.Case
        || expression instanceof Expression.In) {
      ExpressionSizeLimit.check(value);
    }
    return value;
  }

  /** Binds an expression in a list, where {@code *} and a range expand to several values. */
  public List<NamedExpression> expand(Expression expression) {
    if (expression instanceof Expression.Star) {
      return NamedExpression.fieldsOf(scope.row(), expression.span());
    } else if (expression instanceof Expression.Range range) {
      return FieldResolver.range(scope.row(), range, scope.label());
    }
    return List.of(bind(expression));
  }

  public List<NamedExpression> expand(List<Expression> expressions) {
    List<NamedExpression> values = new ArrayList<>();
    expressions.forEach(expression -> values.addAll(expand(expression)));
    return values;
  }

  public BoundExpression condition(Expression expression) {
    NamedExpression value = bind(expression);
    if (value.kind() != TypeKind.BOOLEAN && value.kind() != TypeKind.BYTEARRAY) {
      throw TypeErrors.notACondition(value);
    }
    scope.environment().compatibility().checkCondition(value);
    return PigTypeCoercion.to(BOOLEAN, value.expression());
  }

  /** Binds the condition of a FILTER. */
  public BoundExpression filter(Expression expression) {
    return expression instanceof Expression.Binary binary
            && (binary.op() == Op.EQUAL || binary.op() == Op.NOT_EQUAL)
        ? comparison(binary, ", so this keeps no rows")
        : condition(expression);
  }

  private BoundExpression comparison(Expression.Binary binary, String ifNeverTrue) {
    NamedExpression left = bind(binary.left());
    NamedExpression right = bind(binary.right());
    operations.warnOfNullComparison(binary, left, right, ifNeverTrue);
    return operations.compare(binary, left, right);
  }

  @Override
  public NamedExpression visit(Expression.Literal literal) {
    return NamedExpression.unnamed(LiteralBinder.of(literal.value()), literal.span());
  }

  @Override
  public NamedExpression visit(Expression.Reference reference) {
    NamedExpression value =
        scope
            .find(reference.name(), reference.span())
            .orElseThrow(() -> NameErrors.unknown(scope, reference.name(), reference.span()));
    if (scope.isNested()) {
      scope.environment().compatibility().checkNestedValue(value, scope.relation());
    }
    return value;
  }

  @Override
  public NamedExpression visit(Expression.Position position) {
    return FieldResolver.get(scope.row(), position, scope.label());
  }

  @Override
  public NamedExpression visit(Expression.Star star) {
    throw severalFields(star);
  }

  @Override
  public NamedExpression visit(Expression.Range range) {
    throw severalFields(range);
  }

  private static DurocException severalFields(Expression expression) {
    return TypeErrors.mismatch(
            "`"
                + expression.span().text()
                + "` expands to several fields, and one value is needed here",
            expression.span())
        .fix("name one field")
        .toException();
  }

  @Override
  public NamedExpression visit(Expression.Projection projection) {
    return DereferenceBinder.scalar(scope, projection)
        .orElseGet(() -> DereferenceBinder.of(bind(projection.base()), projection));
  }

  @Override
  public NamedExpression visit(Expression.Lookup lookup) {
    NamedExpression map = bind(lookup.map());
    if (map.kind() != TypeKind.MAP && map.kind() != TypeKind.BYTEARRAY) {
      throw TypeErrors.needs(
          "`#`",
          "a map",
          map,
          map.kind().isComplex() ? "take a field with a dot" : "declare the field `map[]` in LOAD");
    }
    BoundExpression typed = PigTypeCoercion.to(TypeKind.MAP, map.expression());
    return NamedExpression.unnamed(
        BoundExpression.apply(
            MapFunctions.LOOKUP,
            typed.type().element(),
            typed,
            new BoundExpression.Constant(lookup.key(), CHARARRAY)),
        lookup.span());
  }

  @Override
  public NamedExpression visit(Expression.Cast cast) {
    NamedExpression operand = bind(cast.operand());
    if (cast.type().is(TypeKind.DOUBLE) || cast.type().is(TypeKind.FLOAT)) {
      operations.warnOfIntegerDivision(operand, "it is made " + cast.type().kind().withArticle());
    }
    scope.environment().compatibility().checkCast(operand, cast.type().kind());
    return PigTypeCoercion.explicit(cast.type(), operand).at(cast.span());
  }

  @Override
  public NamedExpression visit(Expression.Negate negate) {
    return NamedExpression.unnamed(operations.negate(bind(negate.operand())), negate.span());
  }

  @Override
  public NamedExpression visit(Expression.Not not) {
    return NamedExpression.unnamed(OperationBinder.not(condition(not.operand())), not.span());
  }

  @Override
  public NamedExpression visit(Expression.Binary binary) {
    Op op = binary.op();
    if (op == Op.OR
        && binary.left() instanceof Expression.Binary test
        && test.op() == Op.EQUAL
        && binary.right() instanceof Expression.Literal other
        && (other.value() instanceof Number || other.value() instanceof String)) {
      throw TypeErrors.bareOrOperand(test, other);
    }
    BoundExpression expression =
        switch (op) {
          case AND, OR ->
              BoundExpression.apply(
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
    return NamedExpression.unnamed(expression, binary.span());
  }

  @Override
  public NamedExpression visit(Expression.IsNull test) {
    return NamedExpression.unnamed(
        OperationBinder.isNull(bind(test.operand()).expression(), test.negated()), test.span());
  }

  @Override
  public NamedExpression visit(Expression.In in) {
    return NamedExpression.unnamed(
        OperationBinder.in(equalities(in.operand(), in.candidates())), in.span());
  }

  /**
   * Each comparison is coerced separately, so a bytearray may be read as a number in one and as a
   * string in the next.
   */
  private List<BoundExpression> equalities(Expression subject, List<Expression> candidates) {
    NamedExpression value = bind(subject);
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
  public NamedExpression visit(Expression.Bincond bincond) {
    return OperationBinder.conditional(
        List.of(condition(bincond.condition())),
        List.of(bind(bincond.then()), bind(bincond.otherwise())),
        bincond.span());
  }

  @Override
  public NamedExpression visit(Expression.Case choice) {
    // Pig evaluates the branches of a simple CASE (one with a subject) from last to first.
    List<Expression.When> branches =
        choice.subject() == null ? choice.branches() : choice.branches().reverse();
    List<Expression> whenOperands = Lists.transform(branches, Expression.When::test);
    List<BoundExpression> conditions =
        choice.subject() == null
            ? whenOperands.stream().map(this::condition).toList()
            : equalities(choice.subject(), whenOperands);
    List<NamedExpression> results = new ArrayList<>();
    branches.forEach(branch -> results.add(bind(branch.result())));
    results.add(
        bind(requireNonNullElse(choice.otherwise(), new Expression.Literal(choice.span(), null))));
    return OperationBinder.conditional(conditions, results, choice.span());
  }

  @Override
  public NamedExpression visit(Expression.Call call) {
    return new CallBinder(
            scope,
            call,
            scope
                .environment()
                .function(new FunctionSpec(call.span(), call.function(), ImmutableList.of())))
        .bind(this);
  }

  @Override
  public NamedExpression visit(Expression.Invoke call) {
    return UdfCallBinder.invoke(scope, call, this);
  }

  @Override
  public NamedExpression visit(Expression.TupleOf tuple) {
    return NamedExpression.unnamed(NamedExpression.tuple(expand(tuple.fields())), tuple.span());
  }

  @Override
  public NamedExpression visit(Expression.BagOf bag) {
    List<NamedExpression> tuples = expand(bag.tuples());
    return CallBinder.builtin(
        "TOBAG",
        Expression.isConstant(bag) ? LiteralBinder.widenToCommonType(tuples) : tuples,
        bag.span());
  }

  @Override
  public NamedExpression visit(Expression.MapOf map) {
    NamedExpression value = CallBinder.builtin("TOMAP", expand(map.keysAndValues()), map.span());
    // Pig does not infer the value type of a constant map.
    return Expression.isConstant(map)
        ? value.with(PigTypeCoercion.to(PigType.MAP, value.expression()))
        : value;
  }
}
