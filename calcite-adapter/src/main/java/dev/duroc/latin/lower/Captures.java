package dev.duroc.latin.lower;

import dev.duroc.latin.plan.Term;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/**
 * Collects the largest parts of a term that do not depend on some variables, so that they can be
 * worked out once before a loop over those, and stands a reference in the place of each.
 */
final class Captures implements Terms.Leaves {
  private final Terms outside;
  private final List<Term.Row> variables;
  private final int firstPosition;
  private final List<RexNode> values = new ArrayList<>();

  Captures(Terms outside, List<Term.Row> variables, int firstPosition) {
    this.outside = outside;
    this.variables = variables;
    this.firstPosition = firstPosition;
  }

  /** What the references stand for, in order from the first position. */
  List<RexNode> values() {
    return values;
  }

  @Override
  public @Nullable RexNode find(Term term) {
    if (term instanceof Term.Constant
        || term instanceof Term.Each
        || term.contains(variables::contains)) {
      return null;
    }
    RexNode value = outside.lower(term);
    int index = RexUtil.isDeterministic(value) ? values.indexOf(value) : -1;
    if (index < 0) {
      index = values.size();
      values.add(value);
    }
    return new RexInputRef(firstPosition + index, value.getType());
  }
}
