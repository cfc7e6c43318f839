package dev.duroc.latin.bind.expression;

import static dev.duroc.builtin.type.PigType.BOOLEAN;
import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static dev.duroc.builtin.type.PigType.DOUBLE;
import static dev.duroc.builtin.type.PigType.INT;
import static dev.duroc.builtin.type.PigType.LONG;

import com.google.common.collect.ImmutableSet;
import dev.duroc.algebra.Routine;
import dev.duroc.builtin.Arithmetic;
import dev.duroc.builtin.Arithmetic.Operation;
import dev.duroc.builtin.PatternFunctions;
import dev.duroc.builtin.Shapes;
import dev.duroc.builtin.type.Kind;
import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.bind.scope.TypeErrors;
import dev.duroc.latin.bind.scope.Value;
import dev.duroc.latin.plan.Term;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Expression.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Types arithmetic, comparisons and choices, whose operands are already bound. */
public record Operations(Scope scope) {
  /** Up to this many, the candidates of an IN are compared one by one. */
  private static final int MAX_COMPARED = 16;

  Term arithmetic(Op op, Value left, Value right) {
    requireNumber(op.symbol(), left);
    requireNumber(op.symbol(), right);
    Kind kind = numeric(Coercion.common(left.type(), right.type()).orElseThrow().kind());
    if (op == Op.MULTIPLY && !roundsDown(left, right) && !roundsDown(right, left)) {
      warnOfLostFraction(left, "it is multiplied");
      warnOfLostFraction(right, "it is multiplied");
    }
    Routine routine =
        Arithmetic.routine(Operation.valueOf(op.name()), kind)
            .orElseThrow(() -> TypeErrors.remainderOfFractions(left, right, kind));
    return Term.apply(
        routine, PigType.of(kind), Coercion.to(kind, left.term()), Coercion.to(kind, right.term()));
  }

  /** {@code age / 10 * 10} drops the fraction on purpose. */
  private static boolean roundsDown(Value quotient, Value factor) {
    return quotient.term() instanceof Term.Apply call
        && call.operands().size() == 2
        && (call.operands().get(1).equals(factor.term())
            || quotient
                .span()
                .text()
                .replaceAll("[\\s)]", "")
                .endsWith("/" + factor.span().text()));
  }

  Term negate(Value value) {
    requireNumber("-", value);
    Kind kind = numeric(value.kind());
    if (value.term() instanceof Term.Constant constant) {
      // The most negative int cannot be written, so no negation of a constant wraps.
      if (constant.value() instanceof Integer number) {
        return new Term.Constant(-number, INT);
      } else if (constant.value() instanceof Long number) {
        return new Term.Constant(-number, LONG);
      } else if (constant.value() instanceof Double number) {
        return new Term.Constant(-number, DOUBLE);
      }
    }
    return Term.apply(
        Arithmetic.routine(Operation.NEGATE, kind).orElseThrow(),
        PigType.of(kind),
        Coercion.to(kind, value.term()));
  }

  /** Where nothing says what kind of number a bytearray is, it is a double. */
  private static Kind numeric(Kind kind) {
    return kind == Kind.BYTEARRAY ? Kind.DOUBLE : kind;
  }

  private static void requireNumber(String symbol, Value value) {
    if (!value.kind().isNumber() && value.kind() != Kind.BYTEARRAY) {
      throw TypeErrors.notANumber(symbol, value);
    }
  }

  /**
   * Warns if {@code value} is a quotient of whole numbers that {@code then} shows was not meant. A
   * cast to int or long round it says that it was.
   */
  void warnOfLostFraction(Value value, String then) {
    boolean whole = value.kind() == Kind.INT || value.kind() == Kind.LONG;
    if (whole
        && value.term() instanceof Term.Apply call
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

  Term compare(Expression.Binary comparison, Value left, Value right) {
    Op op = comparison.op();
    boolean equality = op == Op.EQUAL || op == Op.NOT_EQUAL;
    // Tuples and maps compare as they are, whatever their schemas say.
    Kind kind =
        Coercion.common(PigType.of(left.kind()), PigType.of(right.kind()))
            .map(PigType::kind)
            .orElse(null);
    if (kind == null
        || kind == Kind.BAG
        || (!equality && (kind.isComplex() || kind == Kind.BOOLEAN))) {
      throw TypeErrors.incomparable(scope, comparison, left, right);
    }
    PigType type = left.kind() == kind ? left.type() : right.type();
    return Term.apply(comparator(op), BOOLEAN, operand(type, left), operand(type, right));
  }

  private static Term operand(PigType type, Value value) {
    return value.kind() == type.kind() ? value.term() : Coercion.to(type, value.term());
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

  void warnOfNullComparison(Expression.Binary comparison, Value left, Value right, String outcome) {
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

  Term matches(Value text, Value pattern) {
    for (Value operand : List.of(text, pattern)) {
      if (operand.kind() != Kind.CHARARRAY && operand.kind() != Kind.BYTEARRAY) {
        throw TypeErrors.needs(
            "MATCHES", "text", operand, "cast it: `(chararray)" + operand.span().text() + "`");
      }
    }
    Patterns.check(pattern).ifPresent(Patterns::fail);
    return Term.apply(
        Patterns.meantForLike(pattern)
            .map(warning -> PatternFunctions.DOUBTFUL_MATCHES.binding(warning))
            .orElse(PatternFunctions.MATCHES)
            .at(pattern.span()),
        BOOLEAN,
        Coercion.to(CHARARRAY, text.term()),
        Coercion.to(CHARARRAY, pattern.term()));
  }

  /**
   * The result of the first test that is true, or the last result if all are false. Unlike SQL's
   * CASE, it is null as soon as a test is. It has the name of the first result.
   */
  static Value choose(List<Term> tests, List<Value> results, Span span) {
    PigType type = Coercion.common(results, TypeErrors::branchesDisagree);
    List<Term> operands = new ArrayList<>();
    for (int i = 0; i < tests.size(); i++) {
      Term test = tests.get(i);
      operands.add(test);
      operands.add(Coercion.to(type, results.get(i).term()));
      if (!isNullTest(test)) {
        operands.add(isNull(test, false));
        operands.add(new Term.Constant(null, type));
      }
    }
    operands.add(Coercion.to(type, results.get(tests.size()).term()));
    return new Value(
        Term.apply(SqlStdOperatorTable.CASE, type, operands), results.get(0).name(), span);
  }

  private static boolean isNullTest(Term test) {
    return test instanceof Term.Apply call
        && (call.operator().getKind() == SqlKind.IS_NULL
            || call.operator().getKind() == SqlKind.IS_NOT_NULL);
  }

  public static Term isNull(Term term, boolean negated) {
    return Term.apply(
        negated ? SqlStdOperatorTable.IS_NOT_NULL : SqlStdOperatorTable.IS_NULL, BOOLEAN, term);
  }

  public static Term not(Term condition) {
    return Term.apply(SqlStdOperatorTable.NOT, BOOLEAN, condition);
  }

  /** Whether any of the comparisons of an IN holds. A long list of constants is one look-up. */
  static Term in(List<Term> equalities) {
    Term subject = equalities.get(0).operands().get(0);
    if (equalities.size() <= MAX_COMPARED
        || !Set.of(Kind.INT, Kind.LONG, Kind.CHARARRAY).contains(subject.kind())) {
      return any(equalities);
    }
    ImmutableSet.Builder<Object> constants = ImmutableSet.builder();
    List<Term> tests = new ArrayList<>();
    for (Term equality : equalities) {
      if (equality.operands().get(0).equals(subject)
          && equality.operands().get(1) instanceof Term.Constant constant
          && constant.value() != null) {
        constants.add(constant.value());
      } else {
        tests.add(equality);
      }
    }
    tests.add(0, Term.apply(Shapes.AMONG.binding(constants.build()), BOOLEAN, subject));
    return any(tests);
  }

  public static Term any(List<Term> conditions) {
    return conditions.size() == 1
        ? conditions.get(0)
        : Term.apply(SqlStdOperatorTable.OR, BOOLEAN, conditions);
  }
}
