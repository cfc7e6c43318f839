package dev.duroc.stage;

import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.codegen.BooleanExpressions;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.ComparisonGenerator;
import dev.duroc.codegen.ExpressionCompiler;
import dev.duroc.codegen.GeneratedRow;
import dev.duroc.codegen.GeneratedValue;
import dev.duroc.row.SortKeyEncoder;
import dev.duroc.stage.IndexCondition.Bound;
import dev.duroc.stage.IndexCondition.Branch;
import dev.duroc.stage.pipeline.KeyGenerator;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** Generates the code that writes the {@link IndexKey} of a row of one side of a join. */
final class IndexKeyGenerator {
  private final Join join;
  private final int indexed;

  /** Creates a generator for the index of the join's input {@code indexed}. */
  IndexKeyGenerator(Join join, int indexed) {
    this.join = join;
    this.indexed = indexed;
  }

  /** Writes the key of a row for one branch. Reading the row's fields must not be able to fail. */
  void write(Branch branch, int side, GeneratedRow row, Expression key, CodeBlock block) {
    int offset = side * RelNodes.width(join.getLeft());
    ExpressionCompiler compiler =
        RowOperators.compiler(join, (field, where) -> row.get(field - offset, where));
    block.call(key, "start");
    CodeBlock current = block.recovering(Expressions.call(key, "setUnknown"));
    for (RexNode guard : branch.guards()) {
      if (IndexCondition.sideOf(guard, join) != 1 - side) {
        current = compiler.whenTrue(guard, current);
      }
    }
    if (!branch.keys().isEmpty()) {
      current.call(key, "startDimension");
      for (RexCall equality : branch.keys()) {
        List<RexNode> operands = equality.getOperands();
        GeneratedValue value = compiler.compile(onSide(side, operands), current);
        current = equality.isA(SqlKind.EQUALS) ? unlessNull(value, current) : current;
        write(value, operands, false, key, current);
      }
      current.call(key, "endDimension", BooleanExpressions.FALSE);
    }
    for (Bound bound : mostSelectiveFirst(branch.bounds())) {
      GeneratedValue value = compiler.compile(onSide(side, operandsOf(bound)), current);
      current = unlessNull(value, current);
      current.call(key, "startDimension");
      boolean descending = IndexCondition.sideOf(bound.high(), join) == indexed;
      write(value, operandsOf(bound), descending, key, current);
      current.call(key, "endDimension", Expressions.constant(bound.strict()));
    }
    if (!branch.keys().isEmpty()) {
      current.call(key, "mirrorFirstDimension");
    }
    current.call(key, "finish");
  }

  /**
   * The index is sorted by the first bound, so that should be one of a pair that encloses a value,
   * and preferably an indexed one.
   */
  private List<Bound> mostSelectiveFirst(List<Bound> bounds) {
    return bounds.stream()
        .sorted(
            Comparator.comparing((Bound bound) -> !isPaired(bound, indexed, bounds))
                .thenComparing(bound -> !isPaired(bound, 1 - indexed, bounds)))
        .toList();
  }

  private boolean isPaired(Bound bound, int side, List<Bound> bounds) {
    ImmutableBitSet fields = RelOptUtil.InputFinder.bits(onSide(side, operandsOf(bound)));
    return bounds.stream()
            .map(other -> RelOptUtil.InputFinder.bits(onSide(side, operandsOf(other))))
            .filter(fields::equals)
            .count()
        > 1;
  }

  private static List<RexNode> operandsOf(Bound bound) {
    return List.of(bound.low(), bound.high());
  }

  private RexNode onSide(int side, List<RexNode> operands) {
    return operands.get(IndexCondition.sideOf(operands.get(0), join) == side ? 0 : 1);
  }

  private static CodeBlock unlessNull(GeneratedValue value, CodeBlock block) {
    return block.when(BooleanExpressions.not(value.isNull()));
  }

  /** Writes a value in the order in which two operands are compared. */
  private static void write(
      GeneratedValue value,
      List<RexNode> operands,
      boolean descending,
      Expression key,
      CodeBlock block) {
    RelDataType first = operands.get(0).getType();
    KeyGenerator.writeSorted(
        value,
        ComparisonGenerator.commonType(first, operands.get(1).getType()).javaClass(),
        SqlArrays.isPlainArray(first) ? SortKeyEncoder.BY_ELEMENTS : SortKeyEncoder.BY_VALUE,
        descending,
        false,
        key,
        block);
  }
}
