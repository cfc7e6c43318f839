package dev.duroc.latin.bind;

import static dev.duroc.builtin.type.PigType.BOOLEAN;
import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static dev.duroc.builtin.type.PigType.DOUBLE;
import static dev.duroc.builtin.type.PigType.LONG;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.ContainerOperators;
import dev.duroc.builtin.RuntimeChecks;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.bind.expression.CallBinder;
import dev.duroc.latin.bind.expression.ExpressionBinder;
import dev.duroc.latin.bind.expression.LiteralBinder;
import dev.duroc.latin.bind.expression.PigTypeCoercion;
import dev.duroc.latin.bind.scope.Environment;
import dev.duroc.latin.bind.scope.NamedExpression;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.bind.scope.TypeErrors;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundGenerate;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Operator;
import java.util.List;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Binds LIMIT and SAMPLE, whose arguments may be computed from scalar relations. */
final class LimitBinder {
  private LimitBinder() {}

  static BoundRelation limit(
      Environment environment, BoundRelation input, Operator.Limit limit, @Nullable String alias) {
    Span span = limit.span();
    BoundExpression count = count(amount(environment, input, "LIMIT", limit.count()));
    if (count instanceof BoundExpression.Constant constant
        && constant.value() instanceof Long rows) {
      return new BoundRelation(alias, span, new BoundOperator.Limit(input, rows));
    }
    // The algebra supports only constant limits, so limit one bag of all the rows instead. The bag
    // preserves their order and can spill.
    BoundRelation whole =
        GroupBinder.of(
            null,
            span,
            List.of(new BoundOperator.Keyed(input, ImmutableList.of(GroupBinder.ALL), false)),
            Schema.of(Field.unnamed(CHARARRAY)),
            false);
    BoundExpression bag = new BoundExpression.FieldAccess(whole.row(), 1);
    BoundExpression.Row row = BoundExpression.Row.in(bag);
    BoundGenerate first =
        new BoundGenerate(
            ImmutableList.of(
                new BoundGenerate.Unnest(
                    row, BoundExpression.apply(ContainerOperators.LIMIT, bag.type(), bag, count))),
            row);
    return BoundRelation.generated(alias, span, whole, first);
  }

  static BoundExpression sample(
      Environment environment, BoundRelation input, Operator.Sample sample) {
    NamedExpression fraction = amount(environment, input, "SAMPLE", sample.fraction());
    if (!fraction.kind().isNumber() && fraction.kind() != TypeKind.BYTEARRAY) {
      throw TypeErrors.needs(
          "SAMPLE", "a number", fraction, "write the share of rows to keep, such as `0.1`");
    }
    BoundExpression draw = CallBinder.builtin("RANDOM", List.of(), sample.span()).expression();
    return BoundExpression.apply(
        SqlStdOperatorTable.LESS_THAN,
        BOOLEAN,
        draw,
        PigTypeCoercion.to(DOUBLE, fraction.expression()));
  }

  private static NamedExpression amount(
      Environment environment, BoundRelation input, String operator, Expression expression) {
    NamedExpression amount = new ExpressionBinder(Scope.of(environment, input)).bind(expression);
    if (amount.expression().contains(input.row()::equals)) {
      throw Diagnostic.error(ErrorCode.INVALID_STATEMENT, operator + " cannot depend on the row")
          .at(amount.span())
          .fix("use a constant, or `relation.field` of a relation that has one row")
          .toException();
    }
    return amount;
  }

  /** Casts a row count to long, and checks that it is neither null nor negative. */
  static BoundExpression count(NamedExpression count) {
    if (count.kind() != TypeKind.INT
        && count.kind() != TypeKind.LONG
        && count.kind() != TypeKind.BYTEARRAY) {
      throw TypeErrors.needs(
          "LIMIT", "an integer", count, "write a number of rows, or cast it with `(long)`");
    }
    BoundExpression rows = PigTypeCoercion.to(LONG, count.expression());
    Diagnostic failure =
        Diagnostic.error(ErrorCode.BAD_VALUE, "LIMIT needs a count of 0 or more")
            .at(count.span())
            .because("this is null or negative")
            .fix("check how it is computed; a scalar of an empty relation is null");
    if (rows instanceof BoundExpression.Constant constant) {
      RuntimeChecks.holds(
          failure.fix("write how many rows to keep"),
          constant.value() instanceof Long number && number >= 0);
      return rows;
    }
    return BoundExpression.apply(
        RuntimeChecks.checkedValue(failure),
        LONG,
        rows,
        BoundExpression.apply(
            SqlStdOperatorTable.GREATER_THAN_OR_EQUAL, BOOLEAN, rows, LiteralBinder.of(0L)));
  }
}
