package dev.duroc.latin.lower;

import static dev.duroc.builtin.type.PigType.BOOLEAN;
import static dev.duroc.builtin.type.PigType.LONG;
import static java.util.Objects.requireNonNull;

import dev.duroc.builtin.Checks;
import dev.duroc.latin.plan.Relation;
import dev.duroc.latin.plan.Term;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Brings the relations that terms use as scalars alongside each row, by a join to one row. */
final class Scalars {
  private record Source(Relation relation, int position) {}

  private final Lowering lowering;
  private final Map<Source, RelNode> plans = new HashMap<>();

  Scalars(Lowering lowering) {
    this.lowering = lowering;
  }

  /** The frame, with more columns if {@code terms} need them. */
  Frame attach(Frame frame, List<Term> terms) {
    Set<Term.Scalar> scalars = new LinkedHashSet<>();
    terms.forEach(term -> collect(term, scalars));
    Map<Source, Integer> positions = new HashMap<>();
    RelNode plan = frame.plan();
    Terms known = frame.terms();
    RexBuilder rex = plan.getCluster().getRexBuilder();
    for (Term.Scalar scalar : scalars) {
      Source source = new Source(scalar.relation(), scalar.position());
      if (positions.putIfAbsent(source, plan.getRowType().getFieldCount()) == null) {
        plan =
            LogicalJoin.create(
                plan, oneRow(source), List.of(), rex.makeLiteral(true), Set.of(), JoinRelType.LEFT);
      }
      int position = requireNonNull(positions.get(source));
      RexNode single =
          known.apply(
              SqlStdOperatorTable.LESS_THAN_OR_EQUAL,
              BOOLEAN,
              List.of(rex.makeInputRef(plan, position), known.lower(new Term.Constant(1L, LONG))));
      known =
          known.with(
              scalar,
              known.apply(
                  Checks.provided(scalar.tooMany()),
                  scalar.type(),
                  List.of(rex.makeInputRef(plan, position + 1), single)));
    }
    return new Frame(plan, known);
  }

  private static void collect(Term term, Set<Term.Scalar> scalars) {
    if (term instanceof Term.Scalar scalar) {
      scalars.add(scalar);
    }
    for (Term operand : term.operands()) {
      collect(operand, scalars);
    }
  }

  /** How many rows the relation has, and the field in one of them. */
  private RelNode oneRow(Source source) {
    RelNode plan = plans.get(source);
    if (plan == null) {
      Frame frame = lowering.frame(source.relation(), List.of());
      RexNode field = frame.terms().lower(new Term.Get(source.relation().row(), source.position()));
      Aggregator aggregator = new Aggregator(frame.plan(), List.of());
      aggregator.count(null, false, null);
      aggregator.call(SqlStdOperatorTable.ANY_VALUE, field, false, null);
      plan = aggregator.build();
      plans.put(source, plan);
    }
    return plan;
  }
}
