package dev.duroc.translate.pig.expression;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.sql.function.cast.Casts;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** Comparisons and logic. Pig treats NULL in them as SQL does. */
final class Conditions {
  private static final ImmutableMap<SqlKind, Expression.Op> COMPARISONS =
      ImmutableMap.of(
          SqlKind.EQUALS, Expression.Op.EQUAL,
          SqlKind.NOT_EQUALS, Expression.Op.NOT_EQUAL,
          SqlKind.LESS_THAN, Expression.Op.LESS,
          SqlKind.LESS_THAN_OR_EQUAL, Expression.Op.LESS_OR_EQUAL,
          SqlKind.GREATER_THAN, Expression.Op.GREATER,
          SqlKind.GREATER_THAN_OR_EQUAL, Expression.Op.GREATER_OR_EQUAL);

  private Conditions() {}

  static Optional<Term> translate(RexCall call, Terms outer) {
    Terms terms = outer.exactly();
    Expression.Op comparison = COMPARISONS.get(call.getKind());
    if (comparison != null) {
      return Optional.of(compare(terms.operand(call, 0), comparison, terms.operand(call, 1)));
    }
    return Optional.ofNullable(
        switch (call.getKind()) {
          case AND ->
              inList(call, SqlKind.NOT_EQUALS, terms)
                  .map(Term::not)
                  .orElseGet(() -> terms.operands(call).stream().reduce(Term.TRUE, Term::and));
          case OR ->
              inList(call, SqlKind.EQUALS, terms)
                  .orElseGet(() -> terms.operands(call).stream().reduce(Term.FALSE, Term::or));
          case NOT -> terms.operand(call, 0).not();
          case IS_NULL -> outer.operand(call, 0).isNull();
          case IS_NOT_NULL -> outer.operand(call, 0).isNotNull();
          case IS_TRUE -> is(true, call.getOperands().get(0), terms);
          case IS_FALSE -> is(false, call.getOperands().get(0), terms);
          case IS_NOT_TRUE -> isNot(true, terms.operand(call, 0));
          case IS_NOT_FALSE -> isNot(false, terms.operand(call, 0));
          case IS_DISTINCT_FROM -> distinct(terms.operand(call, 0), terms.operand(call, 1));
          case IS_NOT_DISTINCT_FROM ->
              distinct(terms.operand(call, 0), terms.operand(call, 1)).not();
          default -> null;
        });
  }

  static Term compare(Term left, Expression.Op op, Term right) {
    boolean ordering = op != Expression.Op.EQUAL && op != Expression.Op.NOT_EQUAL;
    if (left.type().equals(PigType.BOOLEAN) && ordering) {
      return left.cast(PigType.INT).compare(op, right.cast(PigType.INT));
    }
    return Numbers.operate(left, op, right, Numbers.widest(List.of(left, right)), PigType.BOOLEAN);
  }

  /** A condition that is never null, and holds when {@code condition} has this truth. */
  static Term is(boolean truth, RexNode condition, Terms terms) {
    Term term = terms.translate(condition);
    if (term.nullWhen().equals(List.of(term.value())) && condition instanceof RexCall call) {
      if (call.getKind() == SqlKind.NOT) {
        return is(!truth, call.getOperands().get(0), terms);
      } else if (call.isA(EnumSet.of(SqlKind.AND, SqlKind.OR))) {
        Stream<Term> parts = call.getOperands().stream().map(part -> is(truth, part, terms));
        return truth == (call.getKind() == SqlKind.AND)
            ? parts.reduce(Term.TRUE, Term::and)
            : parts.reduce(Term.FALSE, Term::or);
      }
    }
    return term.isNotNull().and(truth ? term : term.not()).notNull();
  }

  private static Term isNot(boolean truth, Term term) {
    return term.isNull().or(truth ? term.not() : term).notNull();
  }

  private static Term distinct(Term left, Term right) {
    if (left.isNullLiteral() || right.isNullLiteral()) {
      return left.isNullLiteral() && right.isNullLiteral()
          ? Term.FALSE
          : (left.isNullLiteral() ? right : left).isNotNull();
    }
    Term differ = compare(left, Expression.Op.NOT_EQUAL, right);
    Term oneIsThere = left.isNotNull().or(right.isNotNull());
    return oneIsThere.and(left.isNull().or(right.isNull()).or(differ)).notNull();
  }

  /** Calcite spells IN as a chain of comparisons of one value with constants. This undoes that. */
  private static Optional<Term> inList(RexCall chain, SqlKind link, Terms terms) {
    if (!chain.getOperands().stream().allMatch(part -> part.isA(link))) {
      return Optional.empty();
    }
    List<RexCall> tests = chain.getOperands().stream().map(RexCall.class::cast).toList();
    Term subject = terms.operand(tests.get(0), 0);
    if (!tests.stream()
        .allMatch(
            test ->
                Casts.constant(test.getOperands().get(1)) != null
                    && terms.operand(test, 0).equals(subject))) {
      return Optional.empty();
    }
    List<Term> candidates = tests.stream().map(test -> terms.operand(test, 1)).toList();
    PigType type = Numbers.widest(List.of(subject, Term.nullOf(Numbers.widest(candidates))));
    ImmutableList<Expression> values =
        candidates.stream()
            .map(candidate -> Numbers.beside(type, candidate).value())
            .collect(toImmutableList());
    return Optional.of(
        Term.strict(
            new Expression.In(Span.NOWHERE, Numbers.as(type, subject).value(), values),
            PigType.BOOLEAN,
            subject));
  }
}
