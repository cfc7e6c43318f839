package dev.duroc.translate.pig.expression;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/** CASE, and the functions that give one of their arguments. */
final class ChoiceTerms {
  private static final String CASE_STOPS_AT_NULL =
      "Where a test is NULL, SQL goes on to the next branch but Pig gives NULL, hence the guard.";

  private ChoiceTerms() {}

  static Optional<Term> translate(RexCall call, Terms terms) {
    return Optional.ofNullable(
        switch (call.getOperator().getName()) {
          case "CASE" -> branches(call, terms);
          case "COALESCE" ->
              Lists.reverse(Numbers.alike(terms.operands(call))).stream()
                  .reduce((later, first) -> coalesce(first, later))
                  .orElseThrow();
          case "NULLIF" -> nullIf(terms.exactly().operands(call));
          case "GREATEST" -> extreme(Expression.Op.LESS, call, terms);
          case "LEAST" -> extreme(Expression.Op.GREATER, call, terms);
          default -> null;
        });
  }

  static Term coalesce(Term value, Term fallback) {
    if (!value.nullable() || value.isNullLiteral()) {
      return value.nullable() ? fallback : value;
    }
    return Term.choice(value.isNull(), fallback, value.notNull());
  }

  private static Term nullIf(List<Term> operands) {
    Term value = operands.get(0);
    Term same = Conditions.compare(value, Expression.Op.EQUAL, operands.get(1));
    return Term.choice(operands.get(1).isNotNull().and(same), Term.nullOf(value.type()), value);
  }

  private static Term extreme(Expression.Op losesTo, RexCall call, Terms terms) {
    return Numbers.alike(terms.operands(call)).stream()
        .reduce(
            (best, next) -> {
              Term wins =
                  best.isNull().or(next.isNotNull().and(Conditions.compare(best, losesTo, next)));
              Expression choice = Term.choice(wins, next, best).expression();
              return Term.of(choice, best.type(), best.nullable() && next.nullable());
            })
        .orElseThrow();
  }

  private static Term branches(RexCall call, Terms terms) {
    List<RexNode> tests = new ArrayList<>();
    List<Term> written = new ArrayList<>();
    for (int i = 0; i < call.operandCount(); i++) {
      if (RexUtil.isCasePredicate(call, i)) {
        tests.add(call.getOperands().get(i));
      } else {
        written.add(terms.operand(call, i));
      }
    }
    List<Term> results = new ArrayList<>(Numbers.alike(written));
    Term otherwise = results.remove(results.size() - 1);
    // A test that is written as TRUE or FALSE needs no branch.
    for (int i = tests.size() - 1; i >= 0; i--) {
      if (tests.get(i) instanceof RexLiteral test && test.isAlwaysTrue()) {
        otherwise = results.get(i);
        tests.subList(i, tests.size()).clear();
        results.subList(i, results.size()).clear();
      } else if (tests.get(i) instanceof RexLiteral) {
        tests.remove(i);
        results.remove(i);
      }
    }
    return tests.isEmpty() ? otherwise : guarded(tests, results, otherwise, terms);
  }

  private static Term guarded(
      List<RexNode> tests, List<Term> results, Term otherwise, Terms terms) {
    List<Term> plain = tests.stream().map(terms::translate).toList();
    List<Term> conditions = new ArrayList<>(plain);
    boolean nullTogether = plain.stream().map(Term::nullWhen).distinct().count() == 1;
    if (plain.stream().anyMatch(Term::nullable) && !(nullTogether && otherwise.isNullLiteral())) {
      terms.remarks().note(CASE_STOPS_AT_NULL);
      if (nullTogether && tests.size() > 1) {
        conditions.replaceAll(Term::notNull);
        conditions.add(0, plain.get(0).isNull());
        results.add(0, otherwise);
      } else {
        conditions = tests.stream().map(test -> Conditions.is(true, test, terms)).toList();
      }
    }
    return conditions.size() == 1
        ? Term.choice(conditions.get(0), results.get(0), otherwise)
        : caseOf(conditions, results, otherwise);
  }

  private static Term caseOf(List<Term> conditions, List<Term> results, Term otherwise) {
    ImmutableList<Expression.When> branches =
        IntStream.range(0, results.size())
            .mapToObj(
                i -> new Expression.When(conditions.get(i).condition(), results.get(i).branch()))
            .collect(toImmutableList());
    Expression choice =
        new Expression.Case(
            Span.NOWHERE, null, branches, otherwise.isNullLiteral() ? null : otherwise.value());
    return Term.of(
        choice,
        otherwise.type(),
        otherwise.nullable() || results.stream().anyMatch(Term::nullable));
  }
}
