package dev.duroc.translate.pig;

import com.google.common.base.CharMatcher;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.sql.Clauses;
import dev.duroc.sql.function.Casts;
import java.util.EnumSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** WHERE and HAVING become FILTER. */
final class Filters {
  private Filters() {}

  static Relation translate(Filter filter, Demand demand, Translation translation) {
    Script script = translation.script();
    RexNode condition = filter.getCondition();
    Demand below =
        demand.passing(RelOptUtil.InputFinder.bits(condition)).inspecting(inspected(condition));
    Relation input = translation.translate(filter.getInput(), below);
    boolean having = translation.followsGrouping(filter);

    input = input.computed("computed", script);
    translation.quote(filter, having ? Clauses.Clause.HAVING : Clauses.Clause.WHERE);
    Expression test = input.terms(script).translate(condition).condition();
    String alias =
        script.assign(
            "matching_" + (having ? "groups" : Names.plural(input.source().name())),
            new Operator.Filter(Span.NOWHERE, Name.of(input.alias()), test));
    SortedMap<Integer, Relation.Column> columns = new TreeMap<>();
    for (int index : demand.used()) {
      Relation.Column column = input.column(index);
      boolean nullIsGone = Strong.isNotTrue(condition, ImmutableBitSet.of(index));
      columns.put(
          index, nullIsGone ? new Relation.Column(column.name(), column.term().notNull()) : column);
    }
    return input.as(alias).with(columns);
  }

  /**
   * The columns whose NULL must be told from ''. A test that neither passes can take them alike.
   */
  private static ImmutableBitSet inspected(RexNode condition) {
    if (condition instanceof RexCall call) {
      List<RexNode> operands = call.getOperands();
      if (call.isA(EnumSet.of(SqlKind.AND, SqlKind.OR))) {
        return ImmutableBitSet.union(operands.stream().map(Filters::inspected).toList());
      }
      if (operands.size() > 1
          && Casts.withoutWidening(operands.get(0)) instanceof RexInputRef
          && Casts.constant(operands.get(1)) instanceof String text
          && (call.isA(SqlKind.EQUALS) || call.getOperator().getName().matches("I?LIKE"))
          && !CharMatcher.is('%').matchesAllOf(text)) {
        return ImmutableBitSet.of();
      }
    }
    return RelOptUtil.InputFinder.bits(condition);
  }
}
