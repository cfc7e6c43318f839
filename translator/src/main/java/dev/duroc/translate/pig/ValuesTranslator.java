package dev.duroc.translate.pig;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.RelNodes;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.GenerateItem;
import dev.duroc.translate.pig.expression.KeyCoercion;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.expression.RexTranslator;
import dev.duroc.translate.pig.plan.ColumnUsage;
import dev.duroc.translate.pig.plan.NodeComment;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Translates VALUES and queries without a table. Every Pig relation must start from a file, so the
 * rows are generated from one line of a file.
 */
final class ValuesTranslator {
  private ValuesTranslator() {}

  /** Whether a node's rows are listed in the query itself, rather than read from a table. */
  static boolean isValues(RelNode node) {
    return node instanceof Values
        || (node instanceof Project
            && node.getInput(0) instanceof Values values
            && values.getTuples().size() == 1)
        || (node instanceof Union
            && node.getInputs().stream().allMatch(ValuesTranslator::isValues));
  }

  static PigRelation translate(RelNode node, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    ColumnUsage usage = translator.usage(node);
    List<List<RexNode>> rows = rowsOf(node);
    String lines =
        SeedFile.lines(
            NodeComment.of(
                "Every relation in Pig starts from a file, so one line of a file stands in for a table."),
            script);
    PigRelation all =
        new PigRelation(
            lines, List.of("line"), new TreeMap<>(), PigRelation.ROW, PigRelation.Pending.NONE);
    PigRelation seed =
        SeedFile.isOneLine(script) && !rows.isEmpty()
            ? all
            : SortTranslator.first(Math.min(1, rows.size()), List.of(), all, script);
    RexTranslator expressions = seed.rexTranslator(script).exactly();
    PigNameAllocator names = new PigNameAllocator();
    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>();
    List<List<PigExpression>> values = new ArrayList<>();
    for (int index : usage.used().isEmpty() ? ImmutableBitSet.of(0) : usage.used()) {
      RelDataType type = node.getRowType().getFieldList().get(index).getType();
      List<PigExpression> column =
          rows.isEmpty()
              ? List.of(PigExpression.nullOf(RexTranslator.pigType(type)))
              : KeyCoercion.toCommonType(
                  rows.stream().map(row -> expressions.translate(row.get(index))).toList(), type);
      String name =
          names.field(usage.name(index, node.getRowType()).orElse("column" + (index + 1)));
      values.add(column);
      columns.put(
          index,
          new PigRelation.Column(
              name,
              rows.size() < 2
                  ? column.get(0)
                  : PigExpression.of(
                      Expression.reference(name),
                      column.get(0).type(),
                      column.stream().anyMatch(PigExpression::nullable))));
    }
    if (rows.size() < 2) {
      return seed.with(columns);
    }
    List<String> fields = columns.values().stream().map(PigRelation.Column::name).toList();
    script.comments().explain("VALUES: a bag of the rows, flattened");
    return ForeachWriter.write(
        seed,
        "listed_rows",
        List.of(GenerateItem.of(bag(values)).flattened().named(fields.toArray(String[]::new))),
        fields,
        columns,
        script);
  }

  /**
   * Builds a bag of rows from their columns. Brace syntax preserves types only for tuples of
   * several plain constants.
   */
  private static Expression bag(List<List<PigExpression>> columns) {
    boolean plain =
        columns.size() > 1
            && columns.stream()
                .flatMap(List::stream)
                .allMatch(
                    expression ->
                        expression.constant() instanceof String
                            || expression.constant() instanceof Integer);
    List<Expression> tuples = new ArrayList<>();
    for (int i = 0; i < columns.get(0).size(); i++) {
      int row = i;
      ImmutableList<Expression> fields =
          columns.stream().map(column -> column.get(row).value()).collect(toImmutableList());
      tuples.add(
          plain
              ? new Expression.TupleOf(Span.NOWHERE, fields)
              : Expression.call("TOTUPLE", fields.toArray(Expression[]::new)));
    }
    return plain
        ? new Expression.BagOf(Span.NOWHERE, ImmutableList.copyOf(tuples))
        : Expression.call("TOBAG", tuples.toArray(Expression[]::new));
  }

  private static List<List<RexNode>> rowsOf(RelNode node) {
    if (node instanceof Values values) {
      return values.getTuples().stream().map(List::<RexNode>copyOf).toList();
    } else if (node instanceof Project project) {
      return List.of(
          RelNodes.substitute(
              project.getProjects(),
              rowsOf(project.getInput()).get(0),
              node.getCluster().getRexBuilder()));
    }
    return node.getInputs().stream().flatMap(input -> rowsOf(input).stream()).toList();
  }
}
