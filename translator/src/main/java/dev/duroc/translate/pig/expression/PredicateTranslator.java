package dev.duroc.translate.pig.expression;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.sql.function.cast.SqlCasts;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** Translates comparisons and logical operators. Pig has the same three-valued logic as SQL. */
final class PredicateTranslator {
  private static final ImmutableMap<SqlKind, Expression.Op> COMPARISONS =
      ImmutableMap.of(
          SqlKind.EQUALS, Expression.Op.EQUAL,
          SqlKind.NOT_EQUALS, Expression.Op.NOT_EQUAL,
          SqlKind.LESS_THAN, Expression.Op.LESS,
          SqlKind.LESS_THAN_OR_EQUAL, Expression.Op.LESS_OR_EQUAL,
          SqlKind.GREATER_THAN, Expression.Op.GREATER,
          SqlKind.GREATER_THAN_OR_EQUAL, Expression.Op.GREATER_OR_EQUAL);

  private PredicateTranslator() {}

  static Optional<PigExpression> translate(RexCall call, RexTranslator outer) {
    RexTranslator expressions = outer.exactly();
    Expression.Op comparison = COMPARISONS.get(call.getKind());
    if (comparison != null) {
      PigExpression left = expressions.operand(call, 0);
      PigExpression right = expressions.operand(call, 1);
      return Positions.compare(left, comparison, right)
          .or(() -> Optional.of(compare(left, comparison, right)));
    }
    return Optional.ofNullable(
        switch (call.getKind()) {
          case AND ->
              inList(call.getOperands(), SqlKind.NOT_EQUALS, expressions)
                  .map(PigExpression::not)
                  .orElseGet(
                      () ->
                          expressions.operands(call).stream()
                              .reduce(PigExpression.TRUE, PigExpression::and));
          case OR -> anyOf(call.getOperands(), expressions);
          case NOT -> expressions.operand(call, 0).not();
          case IS_NULL -> outer.operand(call, 0).isNull();
          case IS_NOT_NULL -> outer.operand(call, 0).isNotNull();
          case IS_TRUE -> is(true, call.getOperands().get(0), expressions);
          case IS_FALSE -> is(false, call.getOperands().get(0), expressions);
          case IS_NOT_TRUE -> isNot(true, expressions.operand(call, 0));
          case IS_NOT_FALSE -> isNot(false, expressions.operand(call, 0));
          case IS_DISTINCT_FROM ->
              distinct(expressions.operand(call, 0), expressions.operand(call, 1));
          case IS_NOT_DISTINCT_FROM ->
              distinct(expressions.operand(call, 0), expressions.operand(call, 1)).not();
          default -> null;
        });
  }

  /**
   * Translates conjuncts for which unknown is as good as false. Where they reject a missing string,
   * they test the loader's field itself.
   */
  static PigExpression allHold(List<RexNode> conjuncts, RexTranslator expressions) {
    PigExpression present = PigExpression.TRUE;
    Set<Integer> rejected = new HashSet<>();
    for (int column : RelOptUtil.InputFinder.bits(conjuncts, null)) {
      PigExpression text = expressions.inputs().apply(column);
      if (text.isEmptyAsNull()
          && conjuncts.stream()
              .anyMatch(part -> NullAnalysis.rejectsNull(part, ImmutableBitSet.of(column)))) {
        rejected.add(column);
        if (conjuncts.stream().noneMatch(part -> EmptyStrings.rejectsEmpty(part, column))) {
          present = present.and(text.isNotNull());
        }
      }
    }
    RexTranslator fields =
        new RexTranslator(
            column -> {
              PigExpression value = expressions.inputs().apply(column);
              return rejected.contains(column) ? value.notNull() : value;
            },
            expressions.annotations(),
            expressions.exact());
    return conjuncts.stream().map(part -> holds(part, fields)).reduce(present, PigExpression::and);
  }

  private static PigExpression holds(RexNode condition, RexTranslator expressions) {
    boolean readsMissing =
        RelOptUtil.InputFinder.bits(condition).asList().stream()
            .anyMatch(column -> expressions.inputs().apply(column).isEmptyAsNull());
    if (condition.isA(SqlKind.IS_TRUE) || (readsMissing && condition.isA(SqlKind.OR))) {
      return ((RexCall) condition)
          .getOperands().stream()
              .map(part -> allHold(List.of(part), expressions))
              .reduce(PigExpression.FALSE, PigExpression::or);
    }
    return readsMissing && condition.isA(SqlKind.AND)
        ? allHold(((RexCall) condition).getOperands(), expressions)
        : expressions.translate(condition);
  }

  static Expression.Op operatorOf(SqlKind comparison) {
    return requireNonNull(COMPARISONS.get(comparison));
  }

  static PigExpression compare(PigExpression left, Expression.Op op, PigExpression right) {
    boolean ordering = op != Expression.Op.EQUAL && op != Expression.Op.NOT_EQUAL;
    if (left.type().equals(PigType.BOOLEAN) && ordering) {
      return left.cast(PigType.INT).compare(op, right.cast(PigType.INT));
    }
    return NumericCoercion.binary(
        left, op, right, NumericCoercion.widest(List.of(left, right)), PigType.BOOLEAN);
  }

  /**
   * Translates IS TRUE or IS FALSE: a predicate that is never null, and holds when {@code
   * condition} equals {@code truthValue}.
   */
  static PigExpression is(boolean truthValue, RexNode condition, RexTranslator expressions) {
    PigExpression expression =
        expressions.guarded(
            truthValue
                ? allHold(List.of(condition), expressions)
                : expressions.translate(condition));
    if (expression.nullWhen().equals(List.of(expression.value()))
        && condition instanceof RexCall call) {
      if (call.getKind() == SqlKind.NOT) {
        return is(!truthValue, call.getOperands().get(0), expressions);
      } else if (call.isA(EnumSet.of(SqlKind.AND, SqlKind.OR))) {
        Stream<PigExpression> parts =
            call.getOperands().stream().map(part -> is(truthValue, part, expressions));
        return truthValue == (call.getKind() == SqlKind.AND)
            ? parts.reduce(PigExpression.TRUE, PigExpression::and)
            : parts.reduce(PigExpression.FALSE, PigExpression::or);
      }
    }
    return expression.isNotNull().and(truthValue ? expression : expression.not()).notNull();
  }

  private static PigExpression isNot(boolean truthValue, PigExpression expression) {
    return expression.isNull().or(truthValue ? expression.not() : expression).notNull();
  }

  private static PigExpression distinct(PigExpression left, PigExpression right) {
    if (left.isNullLiteral() || right.isNullLiteral()) {
      return left.isNullLiteral() && right.isNullLiteral()
          ? PigExpression.FALSE
          : (left.isNullLiteral() ? right : left).isNotNull();
    }
    PigExpression differ = compare(left.notNull(), Expression.Op.NOT_EQUAL, right.notNull());
    PigExpression eitherNotNull = left.isNotNull().or(right.isNotNull());
    return eitherNotNull.and(left.isNull().or(right.isNull()).or(differ)).notNull();
  }

  /**
   * Restores an IN list, which Calcite expands into a chain of comparisons of one value with
   * constants.
   */
  private static Optional<PigExpression> inList(
      List<RexNode> chain, SqlKind link, RexTranslator expressions) {
    if (!chain.stream().allMatch(part -> part.isA(link))) {
      return Optional.empty();
    }
    List<RexCall> comparisons = chain.stream().map(RexCall.class::cast).toList();
    PigExpression subject = expressions.operand(comparisons.get(0), 0);
    if (!comparisons.stream()
        .allMatch(
            comparison ->
                SqlCasts.constant(comparison.getOperands().get(1)) != null
                    && expressions.operand(comparison, 0).equals(subject))) {
      return Optional.empty();
    }
    List<PigExpression> candidates =
        comparisons.stream().map(comparison -> expressions.operand(comparison, 1)).toList();
    PigType type =
        NumericCoercion.widest(
            List.of(subject, PigExpression.nullOf(NumericCoercion.widest(candidates))));
    ImmutableList<Expression> values =
        candidates.stream()
            .map(candidate -> NumericCoercion.asOtherOperand(type, candidate).value())
            .collect(toImmutableList());
    return Optional.of(
        PigExpression.strict(
            new Expression.In(Span.NOWHERE, NumericCoercion.coerce(type, subject).value(), values),
            PigType.BOOLEAN,
            subject));
  }

  /** Translates OR, with IN for each run of tests of one value. */
  private static PigExpression anyOf(List<RexNode> tests, RexTranslator expressions) {
    Optional<PigExpression> list = inList(tests, SqlKind.EQUALS, expressions);
    if (list.isPresent()) {
      return list.get();
    }
    PigExpression any = PigExpression.FALSE;
    int start = 0;
    while (start < tests.size()) {
      int end = start + 1;
      while (end < tests.size() && testSameValue(tests.get(start), tests.get(end))) {
        end++;
      }
      List<RexNode> run = tests.subList(start, end);
      any =
          (run.size() > 1
                  ? inList(run, SqlKind.EQUALS, expressions)
                  : Optional.<PigExpression>empty())
                  .map(List::of)
                  .orElseGet(() -> run.stream().map(expressions::translate).toList())
                  .stream()
                  .reduce(any, PigExpression::or);
      start = end;
    }
    return any;
  }

  private static boolean testSameValue(RexNode one, RexNode other) {
    return one.isA(SqlKind.EQUALS)
        && other.isA(SqlKind.EQUALS)
        && ((RexCall) one).getOperands().get(0).equals(((RexCall) other).getOperands().get(0));
  }
}
