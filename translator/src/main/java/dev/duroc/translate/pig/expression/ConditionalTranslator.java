package dev.duroc.translate.pig.expression;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Feature;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.sql.function.cast.SqlCasts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Translates CASE and the functions that return one of their arguments. */
final class ConditionalTranslator {
  private static final String CASE_STOPS_AT_NULL =
      "If a condition is NULL, SQL tries the next branch but Pig returns NULL, hence the guard.";

  /** The condition of a branch of CASE, and a translator that knows what failed before it. */
  private record Test(RexNode predicate, RexTranslator expressions) {
    PigExpression plain() {
      return expressions.guarded(expressions.condition(List.of(predicate)));
    }

    PigExpression neverNull() {
      return PredicateTranslator.is(true, predicate, expressions);
    }

    /** A translator for the later branches, in which a column that this finds NULL is not. */
    RexTranslator failed() {
      return predicate.isA(SqlKind.IS_NULL)
              && ((RexCall) predicate).getOperands().get(0) instanceof RexInputRef tested
          ? new RexTranslator(
              column ->
                  column == tested.getIndex()
                      ? expressions.inputs().apply(column).notNull()
                      : expressions.inputs().apply(column),
              expressions.annotations(),
              expressions.exact())
          : expressions;
    }
  }

  private ConditionalTranslator() {}

  static Optional<PigExpression> translate(RexCall call, RexTranslator expressions) {
    return Optional.ofNullable(
        switch (call.getOperator().getName()) {
          case "CASE" -> branches(call, expressions);
          case "COALESCE" ->
              Lists.reverse(NumericCoercion.toCommonType(expressions.operands(call))).stream()
                  .reduce((later, first) -> coalesce(first, later))
                  .orElseThrow();
          case "NULLIF" -> nullIf(expressions.exactly().operands(call), expressions.annotations());
          case "/" -> quotient(call, expressions);
          case "GREATEST" -> greatestOrLeast(Expression.Op.LESS, call, expressions);
          case "LEAST" -> greatestOrLeast(Expression.Op.GREATER, call, expressions);
          default -> null;
        });
  }

  static PigExpression coalesce(PigExpression value, PigExpression fallback) {
    if (!value.nullable() || value.isNullLiteral()) {
      return value.nullable() ? fallback : value;
    }
    return value.isEmptyAsNull() && "".equals(fallback.constant())
        ? value.notNull()
        : PigExpression.choice(value.isNull(), fallback, value.notNull());
  }

  /** Translates {@code a / NULLIF(b, 0)}, which is Pig's plain division. Null for any other. */
  private static @Nullable PigExpression quotient(RexCall call, RexTranslator expressions) {
    if (!(RexUtil.removeCast(call.getOperands().get(1)) instanceof RexCall divisor)
        || !divisor.getOperator().getName().equals("NULLIF")
        || !(SqlCasts.constant(divisor.getOperands().get(1)) instanceof Number excluded)
        || excluded.doubleValue() != 0) {
      return null;
    }
    PigExpression plain =
        expressions.translate(
            call.clone(
                call.getType(),
                List.of(
                    call.getOperands().get(0),
                    RexTrees.replace(
                        call.getOperands().get(1),
                        part -> part.equals(divisor) ? divisor.getOperands().get(0) : null))));
    expressions.annotations().caveat("In Pig, a division by zero is NULL.");
    return PigExpression.of(plain.expression(), plain.type(), true);
  }

  private static PigExpression nullIf(List<PigExpression> operands, ScriptAnnotations annotations) {
    PigExpression value = operands.get(0);
    if ("".equals(operands.get(1).constant())
        && (StringFunctionTranslator.isNeverEmpty(value)
            || (annotations.dialect().has(Feature.EMPTY_STRING_IS_NULL)
                && !annotations.guards().needs(Guard.EMPTY_RESULTS)))) {
      return value;
    }
    boolean widens =
        value.type().equals(PigType.FLOAT) && !operands.get(1).type().equals(PigType.FLOAT);
    PigExpression same =
        PredicateTranslator.compare(
            widens ? NumericCoercion.coerce(PigType.DOUBLE, value) : value,
            Expression.Op.EQUAL,
            operands.get(1));
    return PigExpression.choice(
        operands.get(1).isNotNull().and(same), PigExpression.nullOf(value.type()), value);
  }

  private static PigExpression greatestOrLeast(
      Expression.Op losesTo, RexCall call, RexTranslator expressions) {
    return NumericCoercion.toCommonType(expressions.operands(call)).stream()
        .map(expressions::guarded)
        .reduce(
            (best, next) -> {
              PigExpression wins =
                  best.isNull()
                      .or(next.isNotNull().and(PredicateTranslator.compare(best, losesTo, next)));
              Expression choice = PigExpression.choice(wins, next, best).expression();
              return PigExpression.of(choice, best.type(), best.nullable() && next.nullable());
            })
        .orElseThrow();
  }

  private static PigExpression branches(RexCall call, RexTranslator expressions) {
    if (Util.last(call.getOperands()) instanceof RexCall rest && rest.isA(SqlKind.CASE)) {
      return branches(
          call.clone(
              call.getType(),
              RelNodes.concat(Util.skipLast(call.getOperands()), rest.getOperands())),
          expressions);
    }
    List<Test> tests = new ArrayList<>();
    List<PigExpression> translated = new ArrayList<>();
    RexTranslator here = expressions;
    for (int i = 0; i < call.operandCount(); i++) {
      if (RexUtil.isCasePredicate(call, i)) {
        tests.add(new Test(call.getOperands().get(i), here));
      } else {
        translated.add(here.operand(call, i));
        here = Util.last(tests).failed();
      }
    }
    List<PigExpression> results = new ArrayList<>(NumericCoercion.toCommonType(translated));
    PigExpression otherwise = results.remove(results.size() - 1);
    // A literal TRUE or FALSE condition needs no branch.
    for (int i = tests.size() - 1; i >= 0; i--) {
      if (tests.get(i).predicate() instanceof RexLiteral predicate && predicate.isAlwaysTrue()) {
        otherwise = results.get(i);
        tests.subList(i, tests.size()).clear();
        results.subList(i, results.size()).clear();
      } else if (tests.get(i).predicate() instanceof RexLiteral) {
        tests.remove(i);
        results.remove(i);
      }
    }
    return tests.isEmpty() ? otherwise : guarded(tests, results, otherwise, expressions);
  }

  private static PigExpression guarded(
      List<Test> tests,
      List<PigExpression> results,
      PigExpression otherwise,
      RexTranslator expressions) {
    List<PigExpression> plain = tests.stream().map(Test::plain).toList();
    List<PigExpression> conditions = new ArrayList<>(plain);
    boolean nullTogether = plain.stream().map(PigExpression::nullWhen).distinct().count() == 1;
    if (plain.stream().anyMatch(PigExpression::nullable)
        && !(nullTogether && otherwise.isNullLiteral())) {
      expressions.annotations().note(CASE_STOPS_AT_NULL);
      if (nullTogether && tests.size() > 1) {
        conditions.replaceAll(PigExpression::notNull);
        conditions.add(0, plain.get(0).isNull());
        results.add(0, otherwise);
      } else {
        conditions = tests.stream().map(Test::neverNull).toList();
      }
    }
    return conditions.size() == 1
        ? PigExpression.choice(conditions.get(0), results.get(0), otherwise)
        : caseOf(conditions, results, otherwise);
  }

  private static PigExpression caseOf(
      List<PigExpression> conditions, List<PigExpression> results, PigExpression otherwise) {
    Expression subject = commonSubject(conditions);
    ImmutableList<Expression.When> branches =
        Streams.zip(
                conditions.stream().map(PigExpression::condition),
                results.stream(),
                (test, result) ->
                    new Expression.When(
                        subject == null ? test : ((Expression.Binary) test).right(),
                        result.branch()))
            .collect(toImmutableList());
    Expression choice =
        new Expression.Case(
            Span.NOWHERE, subject, branches, otherwise.isNullLiteral() ? null : otherwise.value());
    return PigExpression.of(
        choice,
        otherwise.type(),
        otherwise.nullable() || results.stream().anyMatch(PigExpression::nullable));
  }

  /** The field or call that each condition compares with a constant, as in {@code CASE x WHEN}. */
  private static @Nullable Expression commonSubject(List<PigExpression> conditions) {
    Set<Expression> subjects = new HashSet<>();
    for (PigExpression condition : conditions) {
      if (!(condition.expression() instanceof Expression.Binary test
          && test.op() == Expression.Op.EQUAL
          && (test.left() instanceof Expression.Reference || test.left() instanceof Expression.Call)
          && test.right() instanceof Expression.Literal constant
          && !String.valueOf(constant.value()).startsWith("-"))) {
        return null;
      }
      subjects.add(test.left());
    }
    return subjects.size() == 1 ? Iterables.getOnlyElement(subjects) : null;
  }
}
