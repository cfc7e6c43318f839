package dev.duroc.optimize.subquery;

import com.google.common.collect.Lists;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.algebra.Subquery;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Keeps a CASE's protection of the correlated subqueries in its branches. A subquery becomes a
 * join, which every row takes part in, so it is passed NULLs by the rows that choose another
 * branch.
 */
final class ConditionalSubqueries {
  private ConditionalSubqueries() {}

  static List<RexNode> guard(List<RexNode> expressions, RexBuilder rex) {
    return RexTrees.replacing(
            part ->
                part.isA(SqlKind.CASE) && SubqueryRemover.hasSubquery(part)
                    ? guardBranches((RexCall) part, rex)
                    : null)
        .apply(expressions);
  }

  private static RexNode guardBranches(RexCall choice, RexBuilder rex) {
    List<RexNode> operands = new ArrayList<>(guard(choice.getOperands(), rex));
    List<RexNode> reached = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      RexNode operand = operands.get(i);
      if (i % 2 == 0) {
        operands.set(i, onlyIf(reached, operand, rex));
        continue;
      }
      RexNode condition = operands.get(i - 1);
      if (SubqueryRemover.hasSubquery(condition) || !RexUtil.isDeterministic(condition)) {
        break;
      }
      operands.set(i, onlyIf(RelNodes.concat(reached, List.of(condition)), operand, rex));
      reached.add(rex.makeCall(SqlStdOperatorTable.IS_NOT_TRUE, condition));
    }
    return choice.clone(choice.getType(), operands);
  }

  private static RexNode onlyIf(List<RexNode> conditions, RexNode expression, RexBuilder rex) {
    return RexTrees.replace(
        expression,
        part -> {
          Subquery subquery = Subquery.of(part);
          if (subquery == null) {
            return null;
          }
          RexCall call = (RexCall) part;
          RexNode chosen = RexUtil.composeConjunction(rex, conditions);
          List<RexNode> values =
              Lists.transform(
                  subquery.outerValues(call),
                  value ->
                      value.getType().isNullable()
                          ? RelNodes.nullUnless(chosen, value, rex)
                          : value);
          return call.clone(call.getType(), RelNodes.concat(subquery.compared(call), values));
        });
  }
}
