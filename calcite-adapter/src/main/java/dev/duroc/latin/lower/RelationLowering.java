package dev.duroc.latin.lower;

import static dev.duroc.builtin.type.PigType.BOOLEAN;
import static dev.duroc.builtin.type.PigType.LONG;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.algebra.CoGroup;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.GroupKeySort;
import dev.duroc.algebra.PigStream;
import dev.duroc.algebra.TextOutputFormat;
import dev.duroc.builtin.BagAggregate;
import dev.duroc.builtin.PigFieldParser;
import dev.duroc.builtin.type.Schema;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundGenerate;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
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
 * Lowers the relations of one session to Calcite plans. Each relation is lowered once, and every
 * plan that reads it shares that object, which tells the engine to evaluate it once.
 */
public final class RelationLowering {
  private final RelOptCluster cluster;
  private final Map<BoundRelation, RelNode> plans = new HashMap<>();
  private final ScalarRelationJoins scalars;

  public RelationLowering(RelOptCluster cluster) {
    this.cluster = cluster;
    this.scalars = new ScalarRelationJoins(this);
  }

  /**
   * Returns the plan of a relation: one column per field or, if there is no schema, a single
   * schemaless tuple.
   */
  public RelNode plan(BoundRelation relation) {
    RelNode plan = plans.get(relation);
    if (plan == null) {
      plan = relation.node().accept(new OperatorLowering(relation));
      plans.put(relation, plan);
    }
    return plan;
  }

  /** Lowers {@code input}, joined to any scalar relations that {@code expressions} refer to. */
  LoweredRelation lowerInput(BoundRelation input, List<BoundExpression> expressions) {
    return scalars.attach(LoweredRelation.of(plan(input), input.row()), expressions);
  }

  /**
   * Like {@link #lowerInput}, but looks through FILTERs for a GROUP that can be fused because the
   * expressions do not need its bag.
   */
  private Optional<LoweredRelation> lowerFusedInput(
      BoundRelation input, List<BoundExpression> expressions) {
    if (input.node() instanceof BoundOperator.Filter filter) {
      List<BoundExpression> all =
          ImmutableList.<BoundExpression>builder()
              .addAll(expressions)
              .add(filter.condition())
              .build();
      return lowerFusedInput(filter.input(), all)
          .map(relation -> relation.filter(filter.condition()));
    } else if (input.node() instanceof BoundOperator.Group group) {
      return new GroupAggregateFusion(input, group)
          .fuse(this, expressions)
          .map(relation -> scalars.attach(relation, expressions));
    }
    return Optional.empty();
  }

  private final class OperatorLowering implements BoundOperator.Visitor<RelNode> {
    private final BoundRelation relation;

    OperatorLowering(BoundRelation relation) {
      this.relation = relation;
    }

    @Override
    public FileScan visit(BoundOperator.Load load) {
      Schema schema = relation.schema();
      List<FileScan.Column> columns = new ArrayList<>();
      for (int i = 0; schema != null && i < schema.size(); i++) {
        columns.add(
            new FileScan.Column(
                i, new PigFieldParser(schema.get(i).type()), load.declarations().get(i)));
      }
      return new FileScan(
          cluster,
          load.location(),
          load.format(),
          new PigRelTypes(cluster.getTypeFactory()).row(schema),
          columns);
    }

    @Override
    public RelNode visit(BoundOperator.SqlPlan sqlPlan) {
      return TypeConversionProjections.toPig(sqlPlan.plan(), requireNonNull(relation.schema()));
    }

    @Override
    public RelNode visit(BoundOperator.Generate generate) {
      BoundGenerate generator = generate.generate();
      List<BoundExpression> expressions =
          new ArrayList<>(Lists.transform(generator.unnests(), BoundGenerate.Unnest::bag));
      expressions.add(generator.tuple());
      return lowerFusedInput(generate.input(), expressions)
          .orElseGet(() -> lowerInput(generate.input(), expressions))
          .generate(generator);
    }

    @Override
    public RelNode visit(BoundOperator.Filter filter) {
      return lowerInput(filter.input(), List.of(filter.condition()))
          .filter(filter.condition())
          .output(relation.row());
    }

    @Override
    public RelNode visit(BoundOperator.Group group) {
      List<RelNode> inputs = new ArrayList<>();
      for (BoundOperator.Keyed keyed : group.inputs()) {
        LoweredRelation lowered = lowerInput(keyed.input(), keyed.keys());
        List<RexNode> columns = lowered.expressions().lower(keyed.keys());
        columns.add(lowered.expressions().lower(keyed.input().row()));
        inputs.add(LoweredRelation.project(lowered.plan(), columns, null));
      }
      CoGroup plan = new CoGroup(inputs);
      List<RexNode> columns = LoweredRelation.columns(plan);
      List<RexNode> keys = columns.subList(0, plan.keyCount());
      ExpressionLowering expressions =
          new ExpressionLowering(cluster.getRexBuilder(), expression -> null);
      List<RexNode> output = new ArrayList<>(columns.subList(plan.keyCount(), columns.size()));
      output.add(
          0,
          group.composite()
              ? expressions.row(new BoundExpression.FieldAccess(relation.row(), 0).type(), keys)
              : keys.get(0));
      LoweredRelation groups =
          LoweredRelation.of(
              LoweredRelation.project(plan, output, PigRelTypes.names(relation.schema())),
              relation.row());
      for (int i = 0; i < inputs.size(); i++) {
        if (group.inputs().get(i).inner()) {
          BoundExpression size =
              new BoundExpression.Aggregate(
                  BagAggregate.COUNT_STAR,
                  new BoundExpression.FieldAccess(relation.row(), 1 + i),
                  LONG);
          groups =
              groups.filter(
                  BoundExpression.apply(
                      SqlStdOperatorTable.GREATER_THAN,
                      BOOLEAN,
                      size,
                      new BoundExpression.Constant(0L, LONG)));
        }
      }
      return groups.plan();
    }

    @Override
    public RelNode visit(BoundOperator.Join join) {
      return new JoinLowering(RelationLowering.this, relation, join).lower();
    }

    @Override
    public RelNode visit(BoundOperator.Union union) {
      List<RelNode> inputs = union.inputs().stream().map(RelationLowering.this::plan).toList();
      return inputs.size() == 1 ? inputs.get(0) : LogicalUnion.create(inputs, true);
    }

    @Override
    public RelNode visit(BoundOperator.Distinct distinct) {
      RelNode input = plan(distinct.input());
      List<RexNode> columns = LoweredRelation.columns(input);
      return new GroupKeySort(new AggregateBuilder(input, columns).build(), columns.size());
    }

    @Override
    public RelNode visit(BoundOperator.Order order) {
      LoweredRelation lowered =
          lowerInput(order.input(), Lists.transform(order.keys(), BoundOperator.Key::value));
      List<RexNode> columns = new ArrayList<>(lowered.expressions().columns(relation.row()));
      Map<Integer, RelFieldCollation> keys = new LinkedHashMap<>();
      for (BoundOperator.Key key : order.keys()) {
        int column = AggregateBuilder.indexOrAdd(columns, lowered.expressions().lower(key.value()));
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
              LoweredRelation.project(lowered.plan(), columns, null),
              RelCollations.of(List.copyOf(keys.values())),
              null,
              null);
      return new LoweredRelation(sorted, lowered.expressions()).output(relation.row());
    }

    @Override
    public RelNode visit(BoundOperator.Rank rank) {
      return RankLowering.lower(relation, rank, RelationLowering.this);
    }

    @Override
    public RelNode visit(BoundOperator.Stream stream) {
      TextOutputFormat layout =
          new TextOutputFormat(stream.delimiter(), stream.input().schema() == null, false);
      return new PigStream(plan(stream.input()), stream.command(), layout, visit(stream.output()));
    }

    @Override
    public RelNode visit(BoundOperator.Limit limit) {
      return LogicalSort.create(
          plan(limit.input()),
          RelCollations.EMPTY,
          null,
          cluster.getRexBuilder().makeExactLiteral(BigDecimal.valueOf(limit.count())));
    }
  }
}
