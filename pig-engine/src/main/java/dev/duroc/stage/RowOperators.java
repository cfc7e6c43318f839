package dev.duroc.stage;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import dev.duroc.algebra.Flatten;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.codegen.BooleanExpressions;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.ExpressionCompiler;
import dev.duroc.codegen.GeneratedRow;
import dev.duroc.codegen.GeneratedValue;
import dev.duroc.runtime.FlattenFunctions;
import dev.duroc.runtime.hash.GroupedTopNFilter;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.pipeline.RowPacker;
import dev.duroc.stage.required.RequiredProperties;
import dev.duroc.value.Bag;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Generates the operators that process one row at a time. */
final class RowOperators {
  private RowOperators() {}

  static PipelineBuilder.Step filter(Filter filter) {
    return (block, row, next) ->
        next.accept(compiler(filter, row).whenTrue(filter.getCondition(), block), row);
  }

  /** Evaluates the expressions that are used. Fields that are only passed through stay lazy. */
  static PipelineBuilder.Step project(Project project, RequiredProperties required) {
    return (block, row, next) -> {
      ExpressionCompiler compiler = compiler(project, row);
      Map<Integer, GeneratedValue> computed = new HashMap<>();
      GeneratedRow result =
          new GeneratedRow() {
            @Override
            public GeneratedValue get(int field, CodeBlock where) {
              return project.getProjects().get(field) instanceof RexInputRef input
                  ? row.get(input.getIndex(), where)
                  : requireNonNull(computed.get(field));
            }

            @Override
            public @Nullable List<GeneratedValue> tupleFields(int field) {
              return project.getProjects().get(field) instanceof RexInputRef input
                  ? row.tupleFields(input.getIndex())
                  : null;
            }

            @Override
            public @Nullable Ordinal ordinal(int field) {
              return project.getProjects().get(field) instanceof RexInputRef input
                  ? row.ordinal(input.getIndex())
                  : null;
            }
          };
      for (Map.Entry<Integer, RexNode> used : required.expressions(project).entrySet()) {
        if (used.getValue() instanceof RexCall tuple && tuple.isA(SqlKind.ROW)) {
          result =
              result.withTuple(
                  used.getKey(),
                  BooleanExpressions.FALSE,
                  compiler.compileAll(tuple.getOperands(), block));
        } else if (!(used.getValue() instanceof RexInputRef)) {
          computed.put(used.getKey(), compiler.compile(used.getValue(), block));
        }
      }
      next.accept(block, result);
    };
  }

  static PipelineBuilder.Step flatten(Flatten flatten, RequiredProperties required) {
    return (block, row, next) -> {
      GeneratedRow outer = row.materialize(required.fields(flatten), block);
      Expression bag = row.get(flatten.field(), block).as(Bag.class, block).content();
      Expression tuples =
          block.toVariable(Expressions.call(FlattenFunctions.class, "tuplesOf", bag));
      CodeBlock each =
          block.loop(
              BooleanExpressions.and(
                  BooleanExpressions.not(ClassBuilder.STOPPED),
                  Expressions.call(tuples, "hasNext")));
      GeneratedValue tuple =
          GeneratedValue.ofObject(
              each.toVariable(
                  Expressions.call(FlattenFunctions.class, "next", ClassBuilder.TASK, tuples)));
      next.accept(
          each, (field, where) -> field == flatten.field() ? tuple : outer.get(field, where));
    };
  }

  /** Casts the fields of one input of a union to the union's types. */
  static PipelineBuilder.Step widen(Union union, int input) {
    RexBuilder builder = union.getCluster().getRexBuilder();
    return (block, row, next) ->
        next.accept(
            block,
            (field, where) -> {
              RexNode value = RexInputRef.of(field, union.getInput(input).getRowType());
              RelDataType type = union.getRowType().getFieldList().get(field).getType();
              return SqlTypeUtil.isDatetime(type) || SqlArrays.isPlainArray(type)
                  ? compiler(union, row)
                      .compile(builder.makeAbstractCast(type, value, false), where)
                  : row.get(field, where).asType(type, where);
            });
  }

  /** Passes on a superset of the rows that are in the top {@code limit} of their group. */
  static PipelineBuilder.Step topNFilter(
      long limit, SortPlanner.KeyWriter group, SortPlanner.KeyWriter order) {
    if (limit > GroupedTopNFilter.MAX_LIMIT) {
      return (block, row, next) -> next.accept(block, row);
    }
    return (block, row, next) -> {
      Expression topN =
          block
              .code()
              .newObject(
                  GroupedTopNFilter.class, ClassBuilder.TASK, Expressions.constant((int) limit));
      Expression groupKey = RowPacker.newWriter(block);
      group.write(row, groupKey, block);
      Expression sortKey = RowPacker.newWriter(block);
      order.write(row, sortKey, block);
      next.accept(
          block.when(Expressions.call(topN, "admits", RowPacker.slice(groupKey), sortKey)), row);
    };
  }

  /** Passes on at most {@code count} rows of each task, after the first {@code skip}. */
  static PipelineBuilder.Step limit(long skip, long count) {
    return (block, row, next) -> {
      Expression seen = block.code().newVariable(long.class);
      Expression end = Expressions.constant(LongMath.saturatedAdd(skip, count));
      CodeBlock wanted = block.when(Expressions.lessThan(seen, end));
      wanted.assign(seen, Expressions.add(seen, Expressions.constant(1L)));
      next.accept(wanted.when(Expressions.greaterThan(seen, Expressions.constant(skip))), row);
      // Set the flag only after the last row is consumed, since it also stops the downstream loops.
      wanted
          .when(Expressions.equal(seen, end))
          .assign(ClassBuilder.STOPPED, BooleanExpressions.TRUE);
    };
  }

  static ExpressionCompiler compiler(RelNode node, GeneratedRow row) {
    return new ExpressionCompiler(row, node.getCluster().getRexBuilder());
  }
}
