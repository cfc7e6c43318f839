package dev.duroc.latin.bind.expression;

import static dev.duroc.builtin.type.PigType.BOOLEAN;
import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static dev.duroc.builtin.type.PigType.DOUBLE;
import static dev.duroc.builtin.type.PigType.INT;
import static dev.duroc.builtin.type.PigType.LONG;

import com.google.common.collect.ImmutableSet;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.builtin.InternalFunctions;
import dev.duroc.builtin.PigArithmetic;
import dev.duroc.builtin.PigArithmetic.Operation;
import dev.duroc.builtin.PigRegexFunctions;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.bind.scope.NamedExpression;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.bind.scope.TypeErrors;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Expression.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Type-checks arithmetic, comparisons and conditionals whose operands are already bound. */
public record OperationBinder(Scope scope) {
  /** The maximum length of an IN list whose values are compared one by one. */
  private static final int MAX_IN_COMPARISONS = 16;

  BoundExpression arithmetic(Op op, NamedExpression left, NamedExpression right) {
    requireNumber(op.symbol(), left);
    requireNumber(op.symbol(), right);
    TypeKind kind = numeric(PigTypeCoercion.common(left.type(), right.type()).orElseThrow().kind());
    if (op == Op.MULTIPLY && !roundsDown(left, right) && !roundsDown(right, left)) {
      warnOfIntegerDivision(left, "it is multiplied");
      warnOfIntegerDivision(right, "it is multiplied");
    }
    JavaMethodOperator method =
        PigArithmetic.operator(Operation.valueOf(op.name()), kind)
            .orElseThrow(() -> TypeErrors.nonIntegerRemainder(left, right, kind));
    return BoundExpression.apply(
        method,
        PigType.of(kind),
        PigTypeCoercion.to(kind, left.expression()),
        PigTypeCoercion.to(kind, right.expression()));
  }

  /** Whether the fraction is dropped on purpose, as in {@code age / 10 * 10}. */
  private static boolean roundsDown(NamedExpression quotient, NamedExpression factor) {
    return quotient.expression() instanceof BoundExpression.Apply call
        && call.operands().size() == 2
        && (call.operands().get(1).equals(factor.expression())
            || quotient
                .span()
                .text()
                .replaceAll("[\\s)]", "")
                .endsWith("/" + factor.span().text()));
  }

  BoundExpression negate(NamedExpression value) {
    requireNumber("-", value);
    TypeKind kind = numeric(value.kind());
    if (value.expression() instanceof BoundExpression.Constant constant) {
      // The minimum int cannot be written as a literal, so negating a constant never overflows.
      if (constant.value() instanceof Integer number) {
        return new BoundExpression.Constant(-number, INT);
      } else if (constant.value() instanceof Long number) {
        return new BoundExpression.Constant(-number, LONG);
      } else if (constant.value() instanceof Double number) {
        return new BoundExpression.Constant(-number, DOUBLE);
      }
    }
    return BoundExpression.apply(
        PigArithmetic.operator(Operation.NEGATE, kind).orElseThrow(),
        PigType.of(kind),
        PigTypeCoercion.to(kind, value.expression()));
  }

  /** A bytearray is treated as a double when nothing else determines its numeric type. */
  private static TypeKind numeric(TypeKind kind) {
    return kind == TypeKind.BYTEARRAY ? TypeKind.DOUBLE : kind;
  }

  private static void requireNumber(String symbol, NamedExpression value) {
    if (!value.kind().isNumber() && value.kind() != TypeKind.BYTEARRAY) {
      throw TypeErrors.notANumber(symbol, value);
    }
  }

  /**
   * Warns if {@code value} is an integer division whose later use, described by {@code then},
   * suggests that truncation was not intended. An enclosing cast to int or long suppresses the
   * warning.
   */
  void warnOfIntegerDivision(NamedExpression value, String then) {
    boolean whole = value.kind() == TypeKind.INT || value.kind() == TypeKind.LONG;
    if (whole
        && value.expression() instanceof BoundExpression.Apply call
        && call.operator().getName().equals(Operation.DIVIDE.name())
        && value.span().text().contains("/")
        && !value.span().text().matches("(?si)\\(\\s*(int|long)\\s*\\)\\s*\\(.*")) {
      String text = value.span().text();
      scope
          .environment()
          .warn(
              Diagnostic.warning(
                      "both sides are "
                          + value.kind()
                          + "s, so the fraction is dropped before "
                          + then)
                  .at(value.span())
                  .fix(
                      "write `"
                          + (text.matches("(?s).*/\\s*\\d+") ? text + ".0" : "(double)" + text)
                          + "`"));
    }
  }

  BoundExpression compare(
      Expression.Binary comparison, NamedExpression left, NamedExpression right) {
    Op op = comparison.op();
    boolean equality = op == Op.EQUAL || op == Op.NOT_EQUAL;
    // Tuples and maps are compared without casts, regardless of their schemas.
    TypeKind kind =
        PigTypeCoercion.common(PigType.of(left.kind()), PigType.of(right.kind()))
            .map(PigType::kind)
            .orElse(null);
    if (kind == null
        || kind == TypeKind.BAG
        || (!equality && (kind.isComplex() || kind == TypeKind.BOOLEAN))) {
      throw TypeErrors.incomparable(scope, comparison, left, right);
    }
    PigType type = left.kind() == kind ? left.type() : right.type();
    return BoundExpression.apply(
        comparator(op), BOOLEAN, operand(type, left), operand(type, right));
  }

  private static BoundExpression operand(PigType type, NamedExpression value) {
    return value.kind() == type.kind()
        ? value.expression()
        : PigTypeCoercion.to(type, value.expression());
  }

  private static SqlOperator comparator(Op op) {
    return switch (op) {
      case EQUAL -> SqlStdOperatorTable.EQUALS;
      case NOT_EQUAL -> SqlStdOperatorTable.NOT_EQUALS;
      case LESS -> SqlStdOperatorTable.LESS_THAN;
      case LESS_OR_EQUAL -> SqlStdOperatorTable.LESS_THAN_OR_EQUAL;
      case GREATER -> SqlStdOperatorTable.GREATER_THAN;
      case GREATER_OR_EQUAL -> SqlStdOperatorTable.GREATER_THAN_OR_EQUAL;
      default -> throw new IllegalStateException(op + " does not compare");
    };
  }

  void warnOfNullComparison(
      Expression.Binary comparison, NamedExpression left, NamedExpression right, String outcome) {
    if (left.isNullLiteral() || right.isNullLiteral()) {
      String field = (left.isNullLiteral() ? right : left).span().text();
      scope
          .environment()
          .warn(
              Diagnostic.warning("a comparison with null is never true" + outcome)
                  .at(fromOperator(comparison))
                  .fix(
                      "write `"
                          + field
                          + (comparison.op() == Op.NOT_EQUAL ? " IS NOT NULL`" : " IS NULL`")));
    }
  }

  private static Span fromOperator(Expression.Binary comparison) {
    Span whole = comparison.span();
    int symbol = whole.text().lastIndexOf(comparison.op().symbol());
    return whole.source().span(whole.start() + Math.max(0, symbol), whole.end());
  }

  BoundExpression matches(NamedExpression text, NamedExpression pattern) {
    for (NamedExpression operand : List.of(text, pattern)) {
      if (operand.kind() != TypeKind.CHARARRAY && operand.kind() != TypeKind.BYTEARRAY) {
        throw TypeErrors.needs(
            "MATCHES", "text", operand, "cast it: `(chararray)" + operand.span().text() + "`");
      }
    }
    RegexValidator.check(pattern).ifPresent(RegexValidator::fail);
    return BoundExpression.apply(
        RegexValidator.likePatternWarning(pattern)
            .map(warning -> PigRegexFunctions.MATCHES_WITH_LIKE_WARNING.binding(warning))
            .orElse(PigRegexFunctions.MATCHES)
            .at(pattern.span()),
        BOOLEAN,
        PigTypeCoercion.to(CHARARRAY, text.expression()),
        PigTypeCoercion.to(CHARARRAY, pattern.expression()));
  }

  /**
   * Builds a conditional: the result for the first true condition, or the last result if all are
   * false. Unlike SQL's CASE, it returns null at the first null condition. It takes the name of the
   * first result.
   */
  static NamedExpression conditional(
      List<BoundExpression> conditions, List<NamedExpression> results, Span span) {
    PigType type = PigTypeCoercion.common(results, TypeErrors::branchTypeMismatch);
    List<BoundExpression> operands = new ArrayList<>();
    for (int i = 0; i < conditions.size(); i++) {
      BoundExpression condition = conditions.get(i);
      operands.add(condition);
      operands.add(PigTypeCoercion.to(type, results.get(i).expression()));
      if (!isNullTest(condition)) {
        operands.add(isNull(condition, false));
        operands.add(new BoundExpression.Constant(null, type));
      }
    }
    operands.add(PigTypeCoercion.to(type, results.get(conditions.size()).expression()));
    return new NamedExpression(
        BoundExpression.apply(SqlStdOperatorTable.CASE, type, operands),
        results.get(0).name(),
        span);
  }

  private static boolean isNullTest(BoundExpression condition) {
    return condition instanceof BoundExpression.Apply call
        && (call.operator().getKind() == SqlKind.IS_NULL
            || call.operator().getKind() == SqlKind.IS_NOT_NULL);
  }

  public static BoundExpression isNull(BoundExpression expression, boolean negated) {
    return BoundExpression.apply(
        negated ? SqlStdOperatorTable.IS_NOT_NULL : SqlStdOperatorTable.IS_NULL,
        BOOLEAN,
        expression);
  }

  public static BoundExpression not(BoundExpression condition) {
    return BoundExpression.apply(SqlStdOperatorTable.NOT, BOOLEAN, condition);
  }

  /** Combines the comparisons of an IN with OR. A long list of constants becomes one set lookup. */
  static BoundExpression in(List<BoundExpression> equalities) {
    BoundExpression subject = equalities.get(0).operands().get(0);
    if (equalities.size() <= MAX_IN_COMPARISONS
        || !Set.of(TypeKind.INT, TypeKind.LONG, TypeKind.CHARARRAY).contains(subject.kind())) {
      return any(equalities);
    }
    ImmutableSet.Builder<Object> constants = ImmutableSet.builder();
    List<BoundExpression> conditions = new ArrayList<>();
    for (BoundExpression equality : equalities) {
      if (equality.operands().get(0).equals(subject)
          && equality.operands().get(1) instanceof BoundExpression.Constant constant
          && constant.value() != null) {
        constants.add(constant.value());
      } else {
        conditions.add(equality);
      }
    }
    conditions.add(
        0,
        BoundExpression.apply(
            InternalFunctions.AMONG.binding(constants.build()), BOOLEAN, subject));
    return any(conditions);
  }

  public static BoundExpression any(List<BoundExpression> conditions) {
    return conditions.size() == 1
        ? conditions.get(0)
        : BoundExpression.apply(SqlStdOperatorTable.OR, BOOLEAN, conditions);
  }
}
