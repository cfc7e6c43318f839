package dev.duroc.stage;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import dev.duroc.algebra.PigAggregates;
import dev.duroc.algebra.PluginAggregate;
import dev.duroc.algebra.Representation;
import dev.duroc.codegen.Block;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.Logic;
import dev.duroc.codegen.Row;
import dev.duroc.codegen.Value;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.optimize.Listing;
import dev.duroc.runtime.hash.FoldKind;
import dev.duroc.runtime.hash.FoldMaker;
import dev.duroc.runtime.hash.MergedGroups;
import dev.duroc.runtime.hash.PartialAggregator;
import dev.duroc.runtime.hash.PartitionedExchange;
import dev.duroc.runtime.hash.PluginFold;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;

/**
 * Plans an {@link Aggregate}: each task folds its own rows, and the partial results are merged by
 * partition.
 */
final class Aggregation {
  /**
   * A fold and what it takes in.
   *
   * @param arguments input fields, none of which may be null; the first is the value
   * @param filter the input field that must be true, or -1
   * @param output the field of the aggregate that the fold gives
   */
  private record Input(FoldMaker kind, List<Integer> arguments, int filter, int output) {}

  private final Aggregate aggregate;

  /** The output fields that can be read back from the key, where they stand first. */
  private final List<Integer> exactKeys = new ArrayList<>();

  /** The other keys. A fold keeps the first value of each. */
  private final List<Integer> inexactKeys = new ArrayList<>();

  private final List<Input> folds = new ArrayList<>();

  Aggregation(Aggregate aggregate) {
    this.aggregate = aggregate;
    for (int key = 0; key < aggregate.getGroupCount(); key++) {
      if (Keys.packsExactly(Representation.of(outputType(key)))) {
        exactKeys.add(key);
      } else {
        inexactKeys.add(key);
        folds.add(new Input(FoldKind.FIRST, List.of(aggregate.getGroupSet().nth(key)), -1, key));
      }
    }
    int output = aggregate.getGroupCount();
    for (AggregateCall call : aggregate.getAggCallList()) {
      folds.add(new Input(makerOf(call), call.getArgList(), call.filterArg, output++));
    }
  }

  private static FoldMaker makerOf(AggregateCall call) {
    return call.getAggregation() instanceof PluginAggregate plugin
        ? new PluginFold.Maker(plugin.merger())
        : kindOf(call.getAggregation(), call.getType());
  }

  static FoldKind kindOf(SqlAggFunction function, RelDataType type) {
    Representation result = Representation.of(type);
    boolean integral = result == Representation.INT || result == Representation.LONG;
    boolean floating = result == Representation.FLOAT || result == Representation.DOUBLE;
    if (function.equals(PigAggregates.WRAPPING_SUM)) {
      return FoldKind.WRAPPING_SUM;
    } else if (function.equals(Listing.CONCATENATE_BAGS)) {
      return FoldKind.CONCATENATE_BAGS;
    }
    return switch (function.getKind()) {
      case COUNT -> FoldKind.COUNT;
      case SUM0 -> FoldKind.SUM_OF_COUNTS;
      case SUM ->
          switch (result) {
            case INT, LONG -> FoldKind.LONG_SUM;
            case FLOAT, DOUBLE -> FoldKind.DOUBLE_SUM;
            case BIG_INTEGER -> FoldKind.BIG_INTEGER_SUM;
            case INTERVAL -> FoldKind.INTERVAL_SUM;
            default -> FoldKind.DECIMAL_SUM;
          };
      case MIN -> integral ? FoldKind.LONG_MIN : floating ? FoldKind.DOUBLE_MIN : FoldKind.MIN;
      case MAX -> integral ? FoldKind.LONG_MAX : floating ? FoldKind.DOUBLE_MAX : FoldKind.MAX;
      case ANY_VALUE -> FoldKind.FIRST;
      default ->
          throw Diagnostic.unsupported("the aggregate function " + function.getName())
              .toException();
    };
  }

  Flow plan(Flow input, Stages stages) {
    PartitionedExchange partials = stages.newPartitions(aggregate.getGroupCount() > 0);
    stages.run(input, (block, row) -> fold(row, partials, block));
    return Flow.from(
            (block, next) -> merge(partials, block, next),
            stages.splitPartitions(partials, List.of()))
        .reading(partials);
  }

  private void fold(Row row, PartitionedExchange partials, Block block) {
    ClassBuilder code = block.code();
    Expression aggregator = Stages.newSink(block, PartialAggregator.class, partials, kinds(code));
    Expression key = Packing.newWriter(block);
    for (int field : Iterables.concat(exactKeys, inexactKeys)) {
      Value value = row.get(aggregate.getGroupSet().nth(field), block);
      Keys.writeHashed(value, Representation.of(outputType(field)), key, block);
    }
    Expression group = block.keep(Expressions.call(aggregator, "group", Packing.slice(key)));
    for (int i = 0; i < folds.size(); i++) {
      Input fold = folds.get(i);
      Expression state = Expressions.call(aggregator, "fold", Expressions.constant(i));
      add(fold, code.once(Expressions.convert_(state, fold.kind().foldClass())), group, row, block);
    }
  }

  private void add(Input fold, Expression state, Expression group, Row row, Block block) {
    Block wanted =
        fold.filter() < 0
            ? block
            : block.when(row.get(fold.filter(), block).as(boolean.class, block).isTrue());
    List<Value> arguments = fold.arguments().stream().map(field -> row.get(field, wanted)).toList();
    Expression value =
        fold.kind() == FoldKind.COUNT
            ? Expressions.constant(1L)
            : arguments
                .get(0)
                .asType(outputType(fold.output()), wanted)
                .as(fold.kind().stateClass(), wanted)
                .content();
    wanted.when(Logic.not(Logic.anyNull(arguments))).call(state, "add", group, value);
  }

  private void merge(PartitionedExchange partials, Block block, RowConsumer next) {
    Expression keyless = Expressions.constant(aggregate.getGroupCount() == 0);
    Expression groups =
        block.keep(
            Expressions.new_(
                MergedGroups.class,
                ClassBuilder.TASK,
                Stages.records(partials, block.code()),
                kinds(block.code()),
                keyless));
    Block each = Flow.loopOver(groups, block);
    Row keys =
        Packing.of(aggregate.getRowType(), exactKeys).unpack(Expressions.call(groups, "key"), each);
    ImmutableMap.Builder<Integer, Class<?>> states = ImmutableMap.builder();
    folds.forEach(fold -> states.put(fold.output(), fold.kind().stateClass()));
    Row results =
        new Packing(states.buildOrThrow()).unpack(Expressions.call(groups, "payload"), each);
    next.accept(
        each,
        (field, where) ->
            exactKeys.contains(field)
                ? keys.get(field, where)
                : results.get(field, where).asType(outputType(field), where));
  }

  private Expression kinds(ClassBuilder code) {
    return code.constant(List.class, folds.stream().map(Input::kind).collect(toImmutableList()));
  }

  private RelDataType outputType(int field) {
    return aggregate.getRowType().getFieldList().get(field).getType();
  }
}
