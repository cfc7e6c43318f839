package dev.duroc.latin.bind;

import static dev.duroc.builtin.type.PigType.BOOLEAN;
import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static dev.duroc.builtin.type.PigType.DOUBLE;
import static dev.duroc.builtin.type.PigType.LONG;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.Containers;
import dev.duroc.builtin.Checks;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.Kind;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.bind.expression.Calls;
import dev.duroc.latin.bind.expression.Coercion;
import dev.duroc.latin.bind.expression.Constants;
import dev.duroc.latin.bind.expression.ExpressionBinder;
import dev.duroc.latin.bind.scope.Environment;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.bind.scope.TypeErrors;
import dev.duroc.latin.bind.scope.Value;
import dev.duroc.latin.plan.Generator;
import dev.duroc.latin.plan.Node;
import dev.duroc.latin.plan.Relation;
import dev.duroc.latin.plan.Term;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Operator;
import java.util.List;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Binds LIMIT and SAMPLE, whose amounts may be worked out from scalars. */
final class Limits {
  private Limits() {}

  static Relation limit(
      Environment environment, Relation input, Operator.Limit limit, @Nullable String alias) {
    Span span = limit.span();
    Term count = count(amount(environment, input, "LIMIT", limit.count()));
    if (count instanceof Term.Constant constant && constant.value() instanceof Long rows) {
      return new Relation(alias, span, new Node.Limit(input, rows));
    }
    // The algebra limits only by constants. One bag of all the rows keeps their order, and spills.
    Relation whole =
        Groups.of(
            null,
            span,
            List.of(new Node.Keyed(input, ImmutableList.of(Groups.ALL), false)),
            Schema.of(Field.unnamed(CHARARRAY)),
            false);
    Term bag = new Term.Get(whole.row(), 1);
    Term.Row row = Term.Row.in(bag);
    Generator first =
        new Generator(
            ImmutableList.of(
                new Generator.Unnest(row, Term.apply(Containers.LIMIT, bag.type(), bag, count))),
            row);
    return Relation.generated(alias, span, whole, first);
  }

  static Term sample(Environment environment, Relation input, Operator.Sample sample) {
    Value fraction = amount(environment, input, "SAMPLE", sample.fraction());
    if (!fraction.kind().isNumber() && fraction.kind() != Kind.BYTEARRAY) {
      throw TypeErrors.needs(
          "SAMPLE", "a number", fraction, "write the share of rows to keep, such as `0.1`");
    }
    Term draw = Calls.builtin("RANDOM", List.of(), sample.span()).term();
    return Term.apply(
        SqlStdOperatorTable.LESS_THAN, BOOLEAN, draw, Coercion.to(DOUBLE, fraction.term()));
  }

  private static Value amount(
      Environment environment, Relation input, String operator, Expression expression) {
    Value amount = new ExpressionBinder(Scope.of(environment, input)).bind(expression);
    if (amount.term().contains(input.row()::equals)) {
      throw Diagnostic.error(ErrorCode.INVALID_STATEMENT, operator + " cannot depend on the row")
          .at(amount.span())
          .fix("use a constant, or `relation.field` of a relation that has one row")
          .toException();
    }
    return amount;
  }

  /** A number of rows, as a long that is neither null nor negative. */
  static Term count(Value count) {
    if (count.kind() != Kind.INT && count.kind() != Kind.LONG && count.kind() != Kind.BYTEARRAY) {
      throw TypeErrors.needs(
          "LIMIT", "a whole number", count, "write a number of rows, or cast it with `(long)`");
    }
    Term rows = Coercion.to(LONG, count.term());
    Diagnostic failure =
        Diagnostic.error(ErrorCode.BAD_VALUE, "LIMIT needs a count of 0 or more")
            .at(count.span())
            .because("this is null or negative")
            .fix("check how it is worked out; a scalar of an empty relation is null");
    if (rows instanceof Term.Constant constant) {
      Checks.holds(
          failure.fix("write how many rows to keep"),
          constant.value() instanceof Long number && number >= 0);
      return rows;
    }
    return Term.apply(
        Checks.provided(failure),
        LONG,
        rows,
        Term.apply(SqlStdOperatorTable.GREATER_THAN_OR_EQUAL, BOOLEAN, rows, Constants.of(0L)));
  }
}
