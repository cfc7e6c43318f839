package dev.duroc.stage;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import dev.duroc.algebra.Elements;
import dev.duroc.algebra.GroupOrder;
import dev.duroc.algebra.Plans;
import dev.duroc.codegen.Block;
import dev.duroc.codegen.ExpressionCompiler;
import dev.duroc.codegen.Row;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.row.SortKeys;
import dev.duroc.runtime.Split;
import dev.duroc.runtime.hash.PartitionedExchange;
import dev.duroc.runtime.sort.SortedExchange;
import dev.duroc.runtime.sort.Sorter;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/** Plans sorting, limits and offsets. */
final class Sorts {
  private static final long NO_LIMIT = Long.MAX_VALUE;

  /** Generates the code that writes a row's key. */
  interface KeyWriter {
    void write(Row row, Expression key, Block block);
  }

  private Sorts() {}

  static Flow plan(Sort sort, Demand demand, Planner planner) {
    long skip = count(sort.offset, 0);
    long fetch = count(sort.fetch, NO_LIMIT);
    if (fetch == 0) {
      return Flow.EMPTY;
    }
    long keep = rowsRead(sort, demand.rows());
    boolean limited = skip > 0 || fetch != NO_LIMIT;
    Flow input = planner.input(sort, 0, demand);
    Packing packing = Packing.of(sort, demand);
    Stages stages = planner.stages();
    if (sort.getCollation().getKeys().isEmpty()) {
      if (!limited) {
        return input;
      }
      PartitionedExchange first = stages.gather(input.then(Steps.limit(0, keep)), packing, keep);
      return Stages.readTogether(first, packing).then(Steps.limit(skip, fetch));
    }
    SortedExchange sorted = stages.newSorted();
    List<RelFieldCollation> order = sort.getCollation().getFieldCollations();
    sort(
        input,
        (row, key, block) -> writeKey(order, sort.getRowType(), row, key, block),
        packing,
        keep,
        sorted,
        stages);
    return limited
        ? Stages.read(sorted, List.of(new Split.Keys(null, null)), packing)
            .then(Steps.limit(skip, fetch))
        : Stages.read(sorted, stages.splitKeys(sorted), packing);
  }

  static Flow plan(GroupOrder order, Demand demand, Planner planner) {
    Flow input = planner.input(order, 0, demand);
    if (!demand.ordered()) {
      return input;
    }
    Packing packing = Packing.of(order, demand);
    KeyWriter keys =
        (row, key, block) -> Keys.writeGroup(row, order.getRowType(), order.keyCount(), key, block);
    SortedExchange sorted = planner.stages().newSorted();
    sort(input, keys, packing, demand.rows(), sorted, planner.stages());
    return Stages.read(sorted, planner.stages().splitKeys(sorted), packing);
  }

  /** The rows of a flow in the order of their last field, no value of which is in two tasks. */
  static Flow byLastField(Flow input, RelNode plan, Stages stages) {
    List<RelFieldCollation> order = List.of(new RelFieldCollation(Plans.width(plan) - 1));
    Packing packing = Packing.of(plan, Demand.EVERYTHING);
    SortedExchange sorted = stages.newSorted();
    sort(
        input,
        (row, key, block) -> writeKey(order, plan.getRowType(), row, key, block),
        packing,
        NO_LIMIT,
        sorted,
        stages);
    return Stages.read(sorted, stages.splitKeys(sorted), packing);
  }

  /** How many rows, in sorted order, give the first {@code rows} of a sort's result. */
  static long rowsRead(Sort sort, long rows) {
    return LongMath.saturatedAdd(
        count(sort.offset, 0), Math.min(rows, count(sort.fetch, NO_LIMIT)));
  }

  /** Runs a flow into an exchange of which only the first {@code keep} rows will be read. */
  static void sort(
      Flow input,
      KeyWriter keys,
      Packing packing,
      long keep,
      SortedExchange sorted,
      Stages stages) {
    stages.run(
        input,
        (block, row) -> {
          Expression sorter =
              Stages.newSink(block, Sorter.class, sorted, Expressions.constant(keep));
          Expression key = Packing.newWriter(block);
          keys.write(row, key, block);
          Block wanted = block.when(Expressions.call(sorter, "wants", Packing.slice(key)));
          wanted.call(sorter, "add", Packing.slice(key), Packing.slice(packing.pack(row, wanted)));
        });
  }

  static void writeKey(
      List<RelFieldCollation> order, RelDataType rowType, Row row, Expression key, Block block) {
    for (RelFieldCollation part : order) {
      int field = part.getFieldIndex();
      boolean descending = part.direction.isDescending();
      RelDataType type = rowType.getFieldList().get(field).getType();
      SortKeys keys = Elements.isPlainArray(type) ? SortKeys.BY_ELEMENTS : SortKeys.BY_VALUE;
      Keys.writeSorted(
          row.get(field, block),
          ExpressionCompiler.classOf(type),
          keys,
          descending,
          nullsLast(part),
          key,
          block);
    }
  }

  static boolean nullsLast(RelFieldCollation key) {
    return key.nullDirection == RelFieldCollation.NullDirection.UNSPECIFIED
        ? !key.direction.isDescending()
        : key.nullDirection == RelFieldCollation.NullDirection.LAST;
  }

  private static long count(@Nullable RexNode count, long otherwise) {
    if (count == null || RexUtil.isNull(count)) {
      return otherwise;
    }
    if (!(RexUtil.removeCast(count) instanceof RexLiteral literal)) {
      throw Diagnostic.unsupported("an expression in LIMIT or OFFSET").toException();
    }
    BigDecimal value = requireNonNull(literal.getValueAs(BigDecimal.class));
    if (value.signum() < 0) {
      throw Diagnostic.error(ErrorCode.OUT_OF_RANGE, "LIMIT and OFFSET cannot be negative")
          .toException();
    }
    return value.min(BigDecimal.valueOf(NO_LIMIT)).longValue();
  }
}
