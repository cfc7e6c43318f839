package dev.duroc.latin.bind;

import static dev.duroc.builtin.type.PigType.BOOLEAN;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.latin.bind.expression.ExpressionBinder;
import dev.duroc.latin.bind.expression.OperationBinder;
import dev.duroc.latin.bind.scope.Environment;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
import dev.duroc.latin.syntax.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Binds SPLIT as one FILTER per branch, all over the same input. */
final class SplitBinder {
  private SplitBinder() {}

  static Map<String, BoundRelation> bind(
      Environment environment, Statement.Split split, BoundRelation input) {
    ExpressionBinder expressions = new ExpressionBinder(Scope.of(environment, input));
    Map<String, BoundRelation> branches = new LinkedHashMap<>();
    List<BoundExpression> conditions = new ArrayList<>();
    for (Statement.Branch branch : split.branches()) {
      BoundExpression condition;
      if (branch.condition() != null) {
        condition = expressions.condition(branch.condition());
        conditions.add(condition);
      } else if (conditions.size() == split.branches().size() - 1) {
        condition = otherwise(OperationBinder.any(conditions), branch.all());
      } else {
        throw Diagnostic.error(
                ErrorCode.INVALID_STATEMENT, "only the last branch of a SPLIT can be OTHERWISE")
            .at(branch.alias().span())
            .fix("move it to the end")
            .toException();
      }
      branches.put(
          branch.alias().text(),
          new BoundRelation(
              branch.alias().text(), split.span(), new BoundOperator.Filter(input, condition)));
    }
    return branches;
  }

  /** A row whose condition is null goes to no branch, unless there is an {@code OTHERWISE ALL}. */
  private static BoundExpression otherwise(BoundExpression taken, boolean all) {
    return all
        ? BoundExpression.apply(SqlStdOperatorTable.IS_NOT_TRUE, BOOLEAN, taken)
        : OperationBinder.not(taken);
  }
}
