package dev.duroc.latin.lower;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.duroc.algebra.Flatten;
import dev.duroc.latin.plan.Generator;
import dev.duroc.latin.plan.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/** A plan, and how terms read its rows. */
record Frame(RelNode plan, Terms terms) {
  /** The frame of a plan whose first columns hold {@code row}. */
  static Frame of(RelNode plan, Term.Row row) {
    Terms none = new Terms(plan.getCluster().getRexBuilder(), term -> null);
    return new Frame(plan, none.with(row, none.row(row.type(), columns(plan))));
  }

  static List<RexNode> columns(RelNode plan) {
    return List.copyOf(plan.getCluster().getRexBuilder().identityProjects(plan.getRowType()));
  }

  static RelNode project(RelNode input, List<RexNode> columns, @Nullable List<String> names) {
    boolean same =
        RexUtil.isIdentity(columns, input.getRowType())
            && (names == null || names.equals(input.getRowType().getFieldNames()));
    return same ? input : LogicalProject.create(input, List.of(), columns, names, Set.of());
  }

  Frame filter(Term condition) {
    return new Frame(LogicalFilter.create(plan, terms.lower(condition)), terms);
  }

  /** The plan of a relation whose rows are {@code tuple}. */
  RelNode output(Term tuple) {
    return project(plan, terms.columns(tuple), RelTypes.names(tuple.type().fields()));
  }

  /** The plan of what a GENERATE makes of these rows. */
  RelNode generate(Generator generator) {
    List<Generator.Unnest> unnests = generator.unnests();
    if (unnests.isEmpty()) {
      return output(generator.tuple());
    }
    // Everything else is worked out before the bags are flattened, once for each input row.
    RexBuilder rex = plan.getCluster().getRexBuilder();
    Captures captures =
        new Captures(terms, Lists.transform(unnests, Generator.Unnest::row), unnests.size());
    Terms after = new Terms(rex, captures);
    List<RexNode> before = new ArrayList<>();
    for (Generator.Unnest unnest : unnests) {
      RexNode bag = terms.lower(unnest.bag());
      RelDataType tuple =
          rex.getTypeFactory()
              .enforceTypeWithNullability(requireNonNull(bag.getType().getComponentType()), true);
      after = after.with(unnest.row(), new RexInputRef(before.size(), tuple));
      before.add(bag);
    }
    List<RexNode> columns = after.columns(generator.tuple());
    before.addAll(captures.values());
    RelNode flattened = project(plan, before, null);
    for (int i = 0; i < unnests.size(); i++) {
      flattened = new Flatten(flattened, i);
    }
    return project(flattened, columns, RelTypes.names(generator.tuple().type().fields()));
  }
}
