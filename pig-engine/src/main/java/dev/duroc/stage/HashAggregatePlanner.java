package dev.duroc.stage;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.math.LongMath;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.algebra.PigAggregates;
import dev.duroc.algebra.PluginAggregate;
import dev.duroc.codegen.BooleanExpressions;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.GeneratedRow;
import dev.duroc.codegen.GeneratedValue;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.optimize.OrderedAggregate;
import dev.duroc.runtime.ExchangeHandle;
import dev.duroc.runtime.aggregate.AccumulatorFactory;
import dev.duroc.runtime.aggregate.AccumulatorKind;
import dev.duroc.runtime.aggregate.FinalAggregator;
import dev.duroc.runtime.aggregate.PartialAggregator;
import dev.duroc.runtime.aggregate.PluginAccumulator;
import dev.duroc.runtime.hash.PartitionedExchange;
import dev.duroc.stage.pipeline.KeyGenerator;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.pipeline.RowConsumer;
import dev.duroc.stage.pipeline.RowPacker;
import dev.duroc.stage.pipeline.StageRunner;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.jspecify.annotations.Nullable;

/**
 * Plans an {@link Aggregate} in two phases: each task aggregates its own rows, and the partial
 * results are merged by partition.
 */
final class HashAggregatePlanner {
  /**
   * An accumulator and its inputs.
   *
   * @param arguments the input fields, which must all be non-null for a row to count; the first is
   *     the value
   * @param filter the input field that must be true, or -1
   * @param output the output field of the aggregate that the accumulator produces
   */
  private record Input(
      AccumulatorFactory factory, List<Integer> arguments, int filter, int output) {}

  private static final int MAX_ORDINAL_KEYS = 8;

  private final Aggregate aggregate;

  /** The grouping fields that can be decoded from the hash key, in which they come first. */
  private final List<Integer> exactKeys = new ArrayList<>();

  /** The other grouping fields. An accumulator keeps the first value of each. */
  private final List<Integer> inexactKeys = new ArrayList<>();

  private final List<Input> accumulators = new ArrayList<>();

  HashAggregatePlanner(Aggregate aggregate) {
    this.aggregate = aggregate;
    for (int key = 0; key < aggregate.getGroupCount(); key++) {
      if (KeyGenerator.packsExactly(PhysicalType.of(outputType(key)))) {
        exactKeys.add(key);
      } else {
        inexactKeys.add(key);
        accumulators.add(
            new Input(AccumulatorKind.FIRST, List.of(aggregate.getGroupSet().nth(key)), -1, key));
      }
    }
    int output = aggregate.getGroupCount();
    for (AggregateCall call : aggregate.getAggCallList()) {
      accumulators.add(new Input(factoryOf(call), call.getArgList(), call.filterArg, output++));
    }
  }

  private static AccumulatorFactory factoryOf(AggregateCall call) {
    return call.getAggregation() instanceof PluginAggregate plugin
        ? new PluginAccumulator.Factory(plugin.merger())
        : kindOf(call.getAggregation(), call.getType());
  }

  static AccumulatorKind kindOf(SqlAggFunction function, RelDataType type) {
    PhysicalType result = PhysicalType.of(type);
    boolean integral = result == PhysicalType.INT || result == PhysicalType.LONG;
    boolean floating = result == PhysicalType.FLOAT || result == PhysicalType.DOUBLE;
    boolean keepsLast = result == PhysicalType.DECIMAL || result == PhysicalType.INTERVAL;
    if (function.equals(PigAggregates.UNCHECKED_SUM)) {
      return floating ? AccumulatorKind.UNCHECKED_DOUBLE_SUM : AccumulatorKind.WRAPPING_SUM;
    } else if (function.equals(OrderedAggregate.CONCATENATE_BAGS)) {
      return AccumulatorKind.CONCATENATE_BAGS;
    }
    return switch (function.getKind()) {
      case COUNT -> AccumulatorKind.COUNT;
      case SUM0 -> AccumulatorKind.SUM_OF_COUNTS;
      case SUM ->
          switch (result) {
            case INT, LONG -> AccumulatorKind.LONG_SUM;
            case FLOAT -> AccumulatorKind.FLOAT_SUM;
            case DOUBLE -> AccumulatorKind.DOUBLE_SUM;
            case BIG_INTEGER -> AccumulatorKind.BIG_INTEGER_SUM;
            case INTERVAL -> AccumulatorKind.INTERVAL_SUM;
            default -> AccumulatorKind.DECIMAL_SUM;
          };
      case MIN ->
          integral
              ? AccumulatorKind.LONG_MIN
              : floating
                  ? AccumulatorKind.DOUBLE_MIN
                  : keepsLast ? AccumulatorKind.LAST_MIN : AccumulatorKind.MIN;
      case MAX ->
          integral
              ? AccumulatorKind.LONG_MAX
              : floating
                  ? AccumulatorKind.DOUBLE_MAX
                  : keepsLast ? AccumulatorKind.LAST_MAX : AccumulatorKind.MAX;
      case BIT_AND -> AccumulatorKind.BIT_AND;
      case BIT_OR -> AccumulatorKind.BIT_OR;
      case BIT_XOR -> AccumulatorKind.BIT_XOR;
      case ANY_VALUE -> AccumulatorKind.FIRST;
      default ->
          throw Diagnostic.unsupported("the aggregate function " + function.getName())
              .toException();
    };
  }

  PipelineBuilder plan(PipelineBuilder input, StageRunner stages) {
    PartitionedExchange partials = stages.newPartitions(aggregate.getGroupCount() > 0);
    stages.run(input, (block, row) -> aggregatePartially(row, partials, block));
    return PipelineBuilder.from(
            (block, next) -> merge(partials, block, next),
            stages.splitPartitions(partials, List.of()))
        .reading(partials);
  }

  private void aggregatePartially(GeneratedRow row, PartitionedExchange partials, CodeBlock block) {
    ClassBuilder code = block.code();
    Expression aggregator =
        StageRunner.newSink(block, PartialAggregator.class, partials, factories(code));
    Expression group = findGroup(row, aggregator, block);
    for (int i = 0; i < accumulators.size(); i++) {
      Input input = accumulators.get(i);
      Expression state = Expressions.call(aggregator, "accumulator", Expressions.constant(i));
      add(
          input,
          code.once(Expressions.convert_(state, input.factory().accumulatorClass())),
          group,
          row,
          block);
    }
  }

  /**
   * Generates the lookup of a row's group: in an array if its key has a small ordinal, and else by
   * hash.
   */
  private Expression findGroup(GeneratedRow row, Expression aggregator, CodeBlock block) {
    Expression group = block.toVariable(Expressions.constant(-1));
    CodeBlock unknown = block;
    GeneratedRow.Ordinal ordinal = ordinalOfKey(row);
    if (ordinal != null) {
      block
          .when(block.code().once(Expressions.call(aggregator, "useOrdinals", ordinal.count())))
          .assign(group, Expressions.call(aggregator, "groupAt", ordinal.value()));
      unknown = block.when(Expressions.lessThan(group, Expressions.constant(0)));
    }
    Expression key = RowPacker.newWriter(unknown);
    for (int field : Iterables.concat(exactKeys, inexactKeys)) {
      GeneratedValue value = row.get(aggregate.getGroupSet().nth(field), unknown);
      KeyGenerator.writeHashed(value, PhysicalType.of(outputType(field)), key, unknown);
    }
    unknown.assign(group, Expressions.call(aggregator, "group", RowPacker.slice(key)));
    return group;
  }

  private GeneratedRow.@Nullable Ordinal ordinalOfKey(GeneratedRow row) {
    GeneratedRow.Ordinal all =
        new GeneratedRow.Ordinal(Expressions.constant(0), Expressions.constant(1L));
    for (int field : aggregate.getGroupSet()) {
      GeneratedRow.Ordinal part = row.ordinal(field);
      if (part == null || aggregate.getGroupCount() > MAX_ORDINAL_KEYS) {
        return null;
      }
      all =
          new GeneratedRow.Ordinal(
              Expressions.add(
                  Expressions.multiply(all.value(), Expressions.convert_(part.count(), int.class)),
                  part.value()),
              Expressions.call(LongMath.class, "saturatedMultiply", all.count(), part.count()));
    }
    return all;
  }

  private void add(
      Input input, Expression state, Expression group, GeneratedRow row, CodeBlock block) {
    CodeBlock wanted =
        input.filter() < 0
            ? block
            : block.when(row.get(input.filter(), block).as(boolean.class, block).isTrue());
    List<GeneratedValue> arguments =
        input.arguments().stream().map(field -> row.get(field, wanted)).toList();
    CodeBlock present = wanted.when(BooleanExpressions.not(BooleanExpressions.anyNull(arguments)));
    if (input.factory() == AccumulatorKind.COUNT) {
      present.call(state, "increment", group);
    } else {
      GeneratedValue value = arguments.get(0).asType(outputType(input.output()), present);
      present.call(state, "add", group, value.as(input.factory().stateClass(), present).content());
    }
  }

  private void merge(PartitionedExchange partials, CodeBlock block, RowConsumer next) {
    Expression keyless = Expressions.constant(aggregate.getGroupCount() == 0);
    Expression groups =
        block.toVariable(
            Expressions.new_(
                FinalAggregator.class,
                ClassBuilder.TASK,
                StageRunner.idOf(partials, ExchangeHandle.Role.READS, block.code()),
                factories(block.code()),
                keyless));
    CodeBlock each = PipelineBuilder.consumeAll(groups, block);
    GeneratedRow keys =
        RowPacker.of(aggregate.getRowType(), exactKeys)
            .unpack(Expressions.call(groups, "key"), each);
    ImmutableMap.Builder<Integer, Class<?>> states = ImmutableMap.builder();
    accumulators.forEach(input -> states.put(input.output(), input.factory().stateClass()));
    GeneratedRow results =
        new RowPacker(states.buildOrThrow()).unpack(Expressions.call(groups, "payload"), each);
    next.accept(
        each,
        (field, where) ->
            exactKeys.contains(field)
                ? keys.get(field, where)
                : results.get(field, where).asType(outputType(field), where));
  }

  private Expression factories(ClassBuilder code) {
    return code.constant(
        List.class, accumulators.stream().map(Input::factory).collect(toImmutableList()));
  }

  private RelDataType outputType(int field) {
    return aggregate.getRowType().getFieldList().get(field).getType();
  }
}
