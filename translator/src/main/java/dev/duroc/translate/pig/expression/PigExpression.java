package dev.duroc.translate.pig.expression;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The Pig translation of a SQL expression, with its type and nullability.
 *
 * @param type its type in Pig, which may be narrower than in SQL: a DECIMAL can be held as an int
 * @param nullWhen the expression is null exactly when one of these is null; empty if it is never
 *     null
 */
public record PigExpression(Expression expression, PigType type, List<Expression> nullWhen) {
  static final PigExpression TRUE = literal(true);
  static final PigExpression FALSE = literal(false);

  /**
   * Marks {@link #withEmptyAsNull}, which looks like a NULLIF but has a field that is never null.
   */
  private static final Span FROM_LOADER = new Source("loader", "").whole();

  public static PigExpression of(Expression expression, PigType type, boolean nullable) {
    return new PigExpression(expression, type, nullable ? List.of(asValue(expression)) : List.of());
  }

  /** A literal for a Boolean, a String or a number. */
  public static PigExpression literal(Object value) {
    PigType type =
        Map.of(
                Boolean.class,
                PigType.BOOLEAN,
                String.class,
                PigType.CHARARRAY,
                Integer.class,
                PigType.INT,
                Long.class,
                PigType.LONG,
                Float.class,
                PigType.FLOAT,
                Double.class,
                PigType.DOUBLE,
                BigDecimal.class,
                PigType.BIGDECIMAL)
            .get(value.getClass());
    return of(Expression.literal(value), requireNonNull(type), false);
  }

  public static PigExpression nullOf(PigType type) {
    return of(new Expression.Cast(Span.NOWHERE, type, Expression.literal(null)), type, true);
  }

  /** An expression that is null exactly when one of its operands is. */
  static PigExpression strict(Expression expression, PigType type, PigExpression... operands) {
    return new PigExpression(
        expression,
        type,
        Arrays.stream(operands).flatMap(o -> o.nullWhen.stream()).distinct().toList());
  }

  public static PigExpression call(String function, PigType type, PigExpression... arguments) {
    return strict(
        Expression.call(
            function,
            Arrays.stream(arguments).map(PigExpression::value).toArray(Expression[]::new)),
        type,
        arguments);
  }

  /** {@code (condition ? then : otherwise)}, for results of one type. */
  public static PigExpression choice(
      PigExpression condition, PigExpression then, PigExpression otherwise) {
    Expression choice =
        new Expression.Bincond(
            Span.NOWHERE, condition.condition(), then.branch(), otherwise.branch());
    return then.nullable() || otherwise.nullable()
        ? of(choice, then.type, true)
        : strict(choice, then.type, condition);
  }

  public boolean nullable() {
    return !nullWhen.isEmpty();
  }

  /** This expression, for a place where it is known not to be null. */
  public PigExpression notNull() {
    return new PigExpression(
        requireNonNullElse(emptyAsNull(expression), expression), type, List.of());
  }

  /** This expression, with no regard to the NULLs that {@code guards} does not guard against. */
  public PigExpression guardedBy(Guards guards) {
    return new PigExpression(
        expression,
        type,
        nullWhen.stream()
            .filter(
                part -> {
                  List<String> fields = FieldNames.passingNulls(part);
                  return fields.isEmpty()
                      || fields.stream().filter(field -> guards.needs(Guard.nulls(field))).count()
                          > 0;
                })
            .toList());
  }

  /** {@code (text == '' ? NULL : text)}, for a field of the CSV loader, which is never null. */
  public PigExpression withEmptyAsNull() {
    return of(
        new Expression.Bincond(
            FROM_LOADER,
            compare(Expression.Op.EQUAL, literal("")).expression(),
            Expression.literal(null),
            expression),
        type,
        true);
  }

  /** Whether this or a part of it comes from {@link #withEmptyAsNull}. */
  public boolean hasEmptyAsNull() {
    return FieldNames.subexpressions(expression).anyMatch(part -> emptyAsNull(part) != null);
  }

  /** Whether this comes from {@link #withEmptyAsNull}. */
  public boolean isEmptyAsNull() {
    return emptyAsNull(expression) != null;
  }

  /** The literal's value, or null if this is not a literal. */
  public @Nullable Object constant() {
    return expression instanceof Expression.Literal literal ? literal.value() : null;
  }

  /** This expression for use as a value. In Pig, a condition is not a value. */
  public Expression value() {
    return asValue(expression);
  }

  /** This expression for use as a condition. */
  public Expression condition() {
    boolean isValidCondition =
        isCondition(expression)
            || expression instanceof Expression.Reference
            || expression instanceof Expression.Call;
    return isValidCondition
        ? expression
        : Expression.binary(expression, Expression.Op.EQUAL, Expression.literal(true));
  }

  /**
   * This expression for use as a CASE result, where NULL needs no cast because it takes its type
   * from the other results.
   */
  Expression branch() {
    return isNullLiteral() ? Expression.literal(null) : value();
  }

  boolean isNullLiteral() {
    return equals(nullOf(type));
  }

  PigExpression apply(Expression.Op op, PigExpression right, PigType result) {
    boolean product = op == Expression.Op.MULTIPLY;
    return strict(
        Expression.binary(
            product ? withExplicitTruncation() : value(),
            op,
            product ? right.withExplicitTruncation() : right.value()),
        result,
        this,
        right);
  }

  public PigExpression compare(Expression.Op op, PigExpression right) {
    return op == Expression.Op.MATCHES && readsNoField() && right.readsNoField()
        ? matchesAsConstant(right)
        : apply(op, right, PigType.BOOLEAN);
  }

  private boolean readsNoField() {
    return FieldNames.subexpressions(expression)
        .noneMatch(
            part -> part instanceof Expression.Reference || part instanceof Expression.Position);
  }

  /** Pig folds a MATCHES of two constants to NULL, so this sees whether REPLACE finds a match. */
  private PigExpression matchesAsConstant(PigExpression regex) {
    if (constant() instanceof String text && regex.constant() instanceof String pattern) {
      return literal(text.matches(pattern));
    }
    PigExpression whole =
        regex.constant() instanceof String pattern
            ? literal("^(?=(?:" + pattern + ")\\z)")
            : call("CONCAT", PigType.CHARARRAY, literal("^(?=(?:"), regex, literal(")\\z)"));
    return call("REPLACE", PigType.CHARARRAY, this, whole, literal("+"))
        .compare(Expression.Op.NOT_EQUAL, this);
  }

  public PigExpression cast(PigType to) {
    if (type.equals(to)) {
      return this;
    }
    if (isCondition(expression) && to.equals(PigType.INT)) {
      return choice(this, literal(1), literal(0));
    }
    return isNullLiteral()
        ? nullOf(to)
        : strict(
            new Expression.Cast(
                Span.NOWHERE,
                to,
                NumericCoercion.isInteger(nullOf(to)) ? value() : withExplicitTruncation()),
            to,
            this);
  }

  PigExpression isNull() {
    return nullWhen.stream().map(part -> nullTest(part, false)).reduce(FALSE, PigExpression::or);
  }

  /** An expression that is 1 if this one is null, and 0 otherwise. */
  public PigExpression nullFlag() {
    return choice(isNull(), literal(1), literal(0));
  }

  public PigExpression isNotNull() {
    return nullWhen.stream().map(part -> nullTest(part, true)).reduce(TRUE, PigExpression::and);
  }

  public PigExpression and(PigExpression other) {
    return connect(Expression.Op.AND, other, TRUE, FALSE);
  }

  PigExpression or(PigExpression other) {
    return connect(Expression.Op.OR, other, FALSE, TRUE);
  }

  public PigExpression not() {
    if (constant() instanceof Boolean bool) {
      return literal(!bool);
    } else if (expression instanceof Expression.Binary test && test.op() == Expression.Op.EQUAL) {
      return strict(
          Expression.binary(test.left(), Expression.Op.NOT_EQUAL, test.right()), type, this);
    } else if (expression instanceof Expression.IsNull test) {
      return of(new Expression.IsNull(Span.NOWHERE, test.operand(), !test.negated()), type, false);
    }
    return strict(
        expression instanceof Expression.Not not
            ? not.operand()
            : new Expression.Not(Span.NOWHERE, condition()),
        type,
        this);
  }

  /** The value, with a cast around an integer quotient to show that its truncation is intended. */
  private Expression withExplicitTruncation() {
    boolean quotient =
        NumericCoercion.isInteger(this)
            && expression instanceof Expression.Binary binary
            && binary.op() == Expression.Op.DIVIDE;
    return quotient ? new Expression.Cast(Span.NOWHERE, type, expression) : value();
  }

  private PigExpression connect(
      Expression.Op op, PigExpression other, PigExpression identity, PigExpression absorbing) {
    if (equals(identity) || other.equals(absorbing)) {
      return other;
    } else if (other.equals(identity) || equals(absorbing)) {
      return this;
    }
    return of(
        chain(condition(), op, other.condition()), PigType.BOOLEAN, nullable() || other.nullable());
  }

  /** Combines two conditions left-associatively, so that a chain of them needs no parentheses. */
  private static Expression chain(Expression left, Expression.Op op, Expression right) {
    return right instanceof Expression.Binary inner && inner.op() == op
        ? Expression.binary(chain(left, op, inner.left()), op, inner.right())
        : Expression.binary(left, op, right);
  }

  private static Expression asValue(Expression expression) {
    return isCondition(expression)
        ? new Expression.Bincond(
            Span.NOWHERE, expression, Expression.literal(true), Expression.literal(false))
        : expression;
  }

  private static boolean isCondition(Expression expression) {
    return expression instanceof Expression.Binary binary
        ? binary.op().compareTo(Expression.Op.MATCHES) <= 0
        : expression instanceof Expression.Not
            || expression instanceof Expression.IsNull
            || expression instanceof Expression.In;
  }

  /** The field in an expression from {@link #withEmptyAsNull}; null for any other. */
  private static @Nullable Expression emptyAsNull(Expression expression) {
    return expression instanceof Expression.Bincond choice && choice.span().equals(FROM_LOADER)
        ? choice.otherwise()
        : null;
  }

  private static PigExpression nullTest(Expression part, boolean negated) {
    Expression text = emptyAsNull(part);
    return of(
        text == null
            ? new Expression.IsNull(Span.NOWHERE, part, negated)
            : Expression.binary(
                text,
                negated ? Expression.Op.NOT_EQUAL : Expression.Op.EQUAL,
                Expression.literal("")),
        PigType.BOOLEAN,
        false);
  }
}
