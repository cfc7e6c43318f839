package dev.duroc.stage.scan;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.RexTrees;
import dev.duroc.algebra.TupleFunction;
import dev.duroc.codegen.ExpressionCompiler;
import dev.duroc.codegen.GeneratedRow;
import dev.duroc.codegen.TupleGenerator;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.runtime.ExecutionContext;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.stage.pipeline.TupleFunctions;
import dev.duroc.value.Tuple;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** An expression that is evaluated while a scan is planned, to decide what need not be read. */
final class ScanExpression {
  private final TupleFunction function;

  /**
   * Compiles an expression that reads only some fields of a scan, whose values it will be given.
   */
  ScanExpression(
      RexNode expression, FileScan scan, List<Integer> fields, ExecutionContext context) {
    function =
        TupleFunctions.compile(
            context,
            (input, block) -> {
              GeneratedRow row =
                  (field, where) ->
                      TupleGenerator.field(input, fields.indexOf(field), where)
                          .asType(scan.getRowType().getFieldList().get(field).getType(), where);
              return List.of(
                  new ExpressionCompiler(row, scan.getCluster().getRexBuilder())
                      .compile(expression, block));
            });
  }

  /**
   * Returns empty for null. So it does if the evaluation fails, which is left for the rows to do.
   */
  Optional<Object> valueOf(List<@Nullable Object> fields) {
    try {
      return Optional.ofNullable(
          ((Tuple) requireNonNull(function.apply(new Tuple(fields.toArray())))).get(0));
    } catch (DurocException e) {
      return Optional.empty();
    }
  }

  /**
   * The value of an expression that reads no field, as {@link #valueOf} gives it. Empty for any
   * other.
   */
  static Optional<Object> constant(RexNode expression, FileScan scan, ExecutionContext context) {
    return Optional.ofNullable(SqlCasts.constant(expression))
        .or(
            () ->
                RexTrees.contains(expression, RexInputRef.class::isInstance)
                    ? Optional.empty()
                    : new ScanExpression(expression, scan, List.of(), context).valueOf(List.of()));
  }
}
