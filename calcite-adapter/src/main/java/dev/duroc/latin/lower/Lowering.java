package dev.duroc.latin.lower;

import static dev.duroc.builtin.type.PigType.BOOLEAN;
import static dev.duroc.builtin.type.PigType.LONG;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.algebra.CoGroup;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.GroupOrder;
import dev.duroc.algebra.Pipe;
import dev.duroc.algebra.TextLayout;
import dev.duroc.builtin.Aggregation;
import dev.duroc.builtin.PigParser;
import dev.duroc.builtin.type.Schema;
import dev.duroc.latin.plan.Generator;
import dev.duroc.latin.plan.Node;
import dev.duroc.latin.plan.Relation;
import dev.duroc.latin.plan.Term;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Lowers the relations of one session. Each has one plan, and is that very object in every plan
 * that reads it, which is how the engine knows to work it out once.
 */
public final class Lowering {
  private final RelOptCluster cluster;
  private final Map<Relation, RelNode> plans = new HashMap<>();
  private final Scalars scalars;

  public Lowering(RelOptCluster cluster) {
    this.cluster = cluster;
    this.scalars = new Scalars(this);
  }

  /** The plan of a relation: a column for each field, or with no schema one open tuple. */
  public RelNode plan(Relation relation) {
    RelNode plan = plans.get(relation);
    if (plan == null) {
      plan = relation.node().accept(new Nodes(relation));
      plans.put(relation, plan);
    }
    return plan;
  }

  /** The frame in which {@code terms} read the rows of {@code input}. */
  Frame frame(Relation input, List<Term> terms) {
    return scalars.attach(Frame.of(plan(input), input.row()), terms);
  }

  /** As {@link #frame}, but through any FILTERs to a GROUP whose bag the terms can do without. */
  private Optional<Frame> fusedFrame(Relation input, List<Term> terms) {
    if (input.node() instanceof Node.Filter filter) {
      List<Term> all = ImmutableList.<Term>builder().addAll(terms).add(filter.condition()).build();
      return fusedFrame(filter.input(), all).map(frame -> frame.filter(filter.condition()));
    } else if (input.node() instanceof Node.Group group) {
      return new GroupFusion(input, group)
          .fuse(this, terms)
          .map(frame -> scalars.attach(frame, terms));
    }
    return Optional.empty();
  }

  private final class Nodes implements Node.Visitor<RelNode> {
    private final Relation relation;

    Nodes(Relation relation) {
      this.relation = relation;
    }

    @Override
    public FileScan visit(Node.Load load) {
      Schema schema = relation.schema();
      List<FileScan.Column> columns = new ArrayList<>();
      for (int i = 0; schema != null && i < schema.size(); i++) {
        columns.add(
            new FileScan.Column(
                i, new PigParser(schema.get(i).type()), load.declarations().get(i)));
      }
      return new FileScan(
          cluster,
          load.location(),
          load.format(),
          new RelTypes(cluster.getTypeFactory()).row(schema),
          columns);
    }

    @Override
    public RelNode visit(Node.Planned planned) {
      return SqlBridge.toPig(planned.plan(), requireNonNull(relation.schema()));
    }

    @Override
    public RelNode visit(Node.Generate generate) {
      Generator generator = generate.generator();
      List<Term> terms =
          new ArrayList<>(Lists.transform(generator.unnests(), Generator.Unnest::bag));
      terms.add(generator.tuple());
      return fusedFrame(generate.input(), terms)
          .orElseGet(() -> frame(generate.input(), terms))
          .generate(generator);
    }

    @Override
    public RelNode visit(Node.Filter filter) {
      return frame(filter.input(), List.of(filter.condition()))
          .filter(filter.condition())
          .output(relation.row());
    }

    @Override
    public RelNode visit(Node.Group group) {
      List<RelNode> inputs = new ArrayList<>();
      for (Node.Keyed keyed : group.inputs()) {
        Frame frame = frame(keyed.input(), keyed.keys());
        List<RexNode> columns = frame.terms().lower(keyed.keys());
        columns.add(frame.terms().lower(keyed.input().row()));
        inputs.add(Frame.project(frame.plan(), columns, null));
      }
      CoGroup plan = new CoGroup(inputs);
      List<RexNode> columns = Frame.columns(plan);
      List<RexNode> keys = columns.subList(0, plan.keyCount());
      Terms terms = new Terms(cluster.getRexBuilder(), term -> null);
      List<RexNode> output = new ArrayList<>(columns.subList(plan.keyCount(), columns.size()));
      output.add(
          0,
          group.composite()
              ? terms.row(new Term.Get(relation.row(), 0).type(), keys)
              : keys.get(0));
      Frame groups =
          Frame.of(Frame.project(plan, output, RelTypes.names(relation.schema())), relation.row());
      for (int i = 0; i < inputs.size(); i++) {
        if (group.inputs().get(i).inner()) {
          Term size =
              new Term.Fold(Aggregation.COUNT_STAR, new Term.Get(relation.row(), 1 + i), LONG);
          groups =
              groups.filter(
                  Term.apply(
                      SqlStdOperatorTable.GREATER_THAN,
                      BOOLEAN,
                      size,
                      new Term.Constant(0L, LONG)));
        }
      }
      return groups.plan();
    }

    @Override
    public RelNode visit(Node.Join join) {
      return new Joins(Lowering.this, relation, join).lower();
    }

    @Override
    public RelNode visit(Node.Union union) {
      List<RelNode> inputs = union.inputs().stream().map(Lowering.this::plan).toList();
      return inputs.size() == 1 ? inputs.get(0) : LogicalUnion.create(inputs, true);
    }

    @Override
    public RelNode visit(Node.Distinct distinct) {
      RelNode input = plan(distinct.input());
      List<RexNode> columns = Frame.columns(input);
      return new GroupOrder(new Aggregator(input, columns).build(), columns.size());
    }

    @Override
    public RelNode visit(Node.Order order) {
      Frame frame = frame(order.input(), Lists.transform(order.keys(), Node.Key::value));
      List<RexNode> columns = new ArrayList<>(frame.terms().columns(relation.row()));
      Map<Integer, RelFieldCollation> keys = new LinkedHashMap<>();
      for (Node.Key key : order.keys()) {
        int column = Aggregator.positionIn(columns, frame.terms().lower(key.value()));
        // Pig sorts null below every value; Calcite's default puts it above.
        keys.putIfAbsent(
            column,
            key.descending()
                ? new RelFieldCollation(
                    column,
                    RelFieldCollation.Direction.DESCENDING,
                    RelFieldCollation.NullDirection.LAST)
                : new RelFieldCollation(
                    column,
                    RelFieldCollation.Direction.ASCENDING,
                    RelFieldCollation.NullDirection.FIRST));
      }
      RelNode sorted =
          LogicalSort.create(
              Frame.project(frame.plan(), columns, null),
              RelCollations.of(List.copyOf(keys.values())),
              null,
              null);
      return new Frame(sorted, frame.terms()).output(relation.row());
    }

    @Override
    public RelNode visit(Node.Rank rank) {
      return Ranking.lower(relation, rank, Lowering.this);
    }

    @Override
    public RelNode visit(Node.Stream stream) {
      TextLayout layout =
          new TextLayout(stream.delimiter(), stream.input().schema() == null, false);
      return new Pipe(plan(stream.input()), stream.command(), layout, visit(stream.output()));
    }

    @Override
    public RelNode visit(Node.Limit limit) {
      return LogicalSort.create(
          plan(limit.input()),
          RelCollations.EMPTY,
          null,
          cluster.getRexBuilder().makeExactLiteral(BigDecimal.valueOf(limit.count())));
    }
  }
}
