package dev.duroc.translate.pig.plan;

import com.google.common.collect.Lists;
import dev.duroc.algebra.Flatten;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.sql.function.FunctionRegistry;
import dev.duroc.sql.function.InternalOperators;
import dev.duroc.sql.function.SourcePosition;
import dev.duroc.sql.function.aggregate.ListAggregate;
import dev.duroc.translate.pig.expression.ArrayTranslator;
import dev.duroc.translate.pig.expression.ConstantFolder;
import dev.duroc.translate.pig.expression.RexTranslator;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Rewrites UNNEST as Pig's FLATTEN, and refuses the uses of arrays that bags cannot stand for. */
final class ArrayRewriter {
  private ArrayRewriter() {}

  /** Rewrites a node, or returns it unchanged if there is nothing to do. */
  static RelNode rewrite(RelNode node, NodeComments comments) {
    if (comparedColumns(node).stream().anyMatch(type -> type.getComponentType() != null)) {
      throw RexTranslator.unsupported("sorting, grouping or comparing arrays")
          .at(comments.of(node).span())
          .because("Pig's bags have no order")
          .toException();
    }
    if (!(node instanceof Project project)) {
      return node;
    }
    List<RexNode> calls =
        RexTrees.find(project, part -> RexUtil.isCallTo(part, InternalOperators.EACH));
    if (calls.isEmpty()) {
      return project.getInput() instanceof Aggregate aggregate
          ? sortedInAggregate(project, aggregate, comments)
          : node;
    } else if (calls.size() > 1
        || project.containsOver()
        || !RexTrees.find(project, part -> RexUtil.isCallTo(part, InternalOperators.ORDINALITY))
            .isEmpty()) {
      throw RexTranslator.unsupported("UNNEST with positions, or of several arrays side by side,")
          .at(SourcePosition.of(((RexCall) calls.get(0)).getOperands().get(0)))
          .toException();
    }
    return flattened(project, (RexCall) calls.get(0), comments);
  }

  private static List<RelDataType> comparedColumns(RelNode node) {
    if (node instanceof Aggregate aggregate) {
      List<Integer> columns = new ArrayList<>(aggregate.getGroupSet().asList());
      aggregate.getAggCallList().stream()
          .filter(call -> call.isDistinct() || call.getAggregation().getKind() != SqlKind.COUNT)
          .forEach(call -> columns.addAll(call.getArgList()));
      return Lists.transform(
          columns, RelOptUtil.getFieldTypeList(aggregate.getInput().getRowType())::get);
    }
    List<RelDataType> types = RelOptUtil.getFieldTypeList(node.getRowType());
    return node instanceof Sort sort
        ? Lists.transform(sort.getCollation().getKeys(), types::get)
        : node instanceof SetOp ? types : List.of();
  }

  /** FLATTEN would keep the row of a null bag, so such rows are filtered out first. */
  private static RelNode flattened(Project project, RexCall each, NodeComments comments) {
    RexBuilder rex = project.getCluster().getRexBuilder();
    RexNode array = each.getOperands().get(0);
    RexNode hasElements = rex.makeCall(SqlStdOperatorTable.IS_NOT_NULL, array);
    RexNode element = each;
    if (array instanceof RexCall call) {
      String name = call.getOperator().getName();
      if (name.equals("GENERATE_SERIES")) {
        element = rex.makeFieldAccess(each, 0);
        array =
            call.clone(
                rex.getTypeFactory().createArrayType(element.getType(), -1), call.getOperands());
        hasElements = rex.makeLiteral(true);
      } else if (name.equals("STRING_TO_ARRAY")
          && call.operandCount() == 2
          && ConstantFolder.valueOf(call.getOperands().get(1)) instanceof String delimiter
          && !delimiter.isEmpty()) {
        RexNode text = call.getOperands().get(0);
        hasElements = rex.makeCall(SqlStdOperatorTable.NOT_EQUALS, text, rex.makeLiteral(""));
        array =
            rex.makeCall(
                call.getType(),
                FunctionRegistry.named("SPLIT"),
                List.of(
                    text,
                    rex.makeLiteral(delimiter.replaceAll("[\\\\.\\[\\]{}()*+?^$|]", "\\\\$0"))));
      } else if (name.matches("SPLIT|REGEXP_SPLIT_TO_ARRAY")) {
        hasElements = rex.makeCall(SqlStdOperatorTable.IS_NOT_NULL, call.getOperands().get(0));
      }
    }
    RelNode input = RelNodes.filter(project.getInput(), List.of(hasElements));
    RelNode rows =
        new Flatten(
            RelNodes.project(input, RelNodes.concat(RelNodes.fields(input), List.of(array))),
            RelNodes.width(input));
    comments.add(rows, comments.of(project));
    RexNode replaced = element;
    RexShuttle elements =
        RexTrees.replacing(part -> part.equals(replaced) ? RelNodes.lastField(rows) : null);
    return comments.copy(
        project,
        RelNodes.project(rows, elements.apply(project.getProjects()), project.getRowType()));
  }

  /** Moves the sort of {@code SORT_ARRAY(COLLECT_SET(x))} into the aggregate. */
  private static RelNode sortedInAggregate(
      Project project, Aggregate aggregate, NodeComments comments) {
    List<AggregateCall> calls = new ArrayList<>(aggregate.getAggCallList());
    List<RexNode> columns =
        RexTrees.replacing(
                part -> {
                  if (!(part instanceof RexCall sort
                          && sort.getOperator().getName().equals("SORT_ARRAY"))
                      || !(withoutFallback(sort.getOperands().get(0)) instanceof RexInputRef list)
                      || list.getIndex() < aggregate.getGroupCount()) {
                    return null;
                  }
                  int index = list.getIndex() - aggregate.getGroupCount();
                  AggregateCall call = aggregate.getAggCallList().get(index);
                  if (!call.getAggregation().equals(ListAggregate.COLLECT_LIST.operator())
                      || !call.getCollation().getKeys().isEmpty()) {
                    return null;
                  }
                  calls.set(index, call.withCollation(RelCollations.of(call.getArgList().get(0))));
                  return sort.getOperands().get(0);
                })
            .apply(project.getProjects());
    if (calls.equals(aggregate.getAggCallList())) {
      return project;
    }
    RelNode sorted =
        comments.copy(
            aggregate,
            aggregate.copy(
                aggregate.getTraitSet(),
                aggregate.getInput(),
                aggregate.getGroupSet(),
                aggregate.getGroupSets(),
                calls));
    return comments.copy(project, RelNodes.project(sorted, columns, project.getRowType()));
  }

  private static RexNode withoutFallback(RexNode array) {
    RexNode plain = RexUtil.removeCast(array);
    return plain instanceof RexCall call
            && call.getOperator().getName().equals("COALESCE")
            && ArrayTranslator.isEmpty(call.getOperands().get(1))
        ? RexUtil.removeCast(call.getOperands().get(0))
        : plain;
  }
}
