package dev.duroc.sql;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.KeyedInput;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.algebra.Subquery;
import dev.duroc.algebra.ZeroKeys;
import dev.duroc.sql.function.FunctionRegistry;
import dev.duroc.sql.function.base.TypeFamily;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Gives values their {@link PrintedForm}. CHARs of mixed widths are padded where they come
 * together, and are trimmed again for whatever else reads them on the way up.
 */
record FormRestorer(PrintedForms forms, RexBuilder rex) {
  private static final JavaMethodOperator PAD =
      JavaMethodOperator.of("PAD", PrintedValues.class, "pad");
  private static final JavaMethodOperator WITH_OFFSET =
      JavaMethodOperator.of("WITH_OFFSET", PrintedValues.class, "withOffset");

  /** The plan with all its fields as they are printed. */
  static RelNode ofResult(RelNode plan) {
    return new FormRestorer(new PrintedForms(), plan.getCluster().getRexBuilder())
        .restore(plan, ImmutableBitSet.range(RelNodes.width(plan)));
  }

  /** Restores an expression that reads no field of mixed widths. */
  RexNode restore(RexNode value, List<PrintedForm> fields) {
    Set<Integer> needed = new HashSet<>();
    RexNode restored = restore(value, fields, needed, UnaryOperator.identity());
    if (!needed.isEmpty()) {
      throw PrintedForm.Simple.MIXED.refusal();
    }
    return restored;
  }

  /**
   * Restores an expression.
   *
   * @param needed gets the fields that must arrive padded
   * @param others rewrites the parts whose padding does not show
   */
  private RexNode restore(
      RexNode value, List<PrintedForm> fields, Set<Integer> needed, UnaryOperator<RexNode> others) {
    PrintedForm form = forms.of(value, fields);
    if (form != PrintedForm.Simple.MIXED) {
      return inForm(others.apply(value), form);
    } else if (value instanceof RexInputRef field && SqlTypeUtil.isCharacter(field.getType())) {
      needed.add(field.getIndex());
      return field;
    } else if (value instanceof RexCall call && SqlTypeUtil.isCharacter(call.getType())) {
      if (call.getOperator() instanceof Subquery subquery) {
        return subquery.with(
            call,
            forms.inside(call, fields, plan -> restore(plan, ImmutableBitSet.of(0))),
            Lists.transform(call.getOperands(), others::apply));
      } else if (PrintedForms.chooses(call) || PrintedForms.widens(call)) {
        return call.clone(
            call.getType(),
            call.getOperands().stream()
                .map(
                    operand ->
                        SqlTypeUtil.isCharacter(operand.getType())
                            ? restore(operand, fields, needed, others)
                            : others.apply(operand))
                .toList());
      }
    }
    throw PrintedForm.Simple.MIXED.refusal();
  }

  private RexNode inForm(RexNode value, PrintedForm form) {
    if (form instanceof PrintedForm.Padded padded) {
      return rex.makeCall(
          value.getType(),
          FunctionRegistry.named("RPAD"),
          List.of(value, rex.makeBigintLiteral(BigDecimal.valueOf(padded.width()))));
    } else if (form == PrintedForm.Simple.ZONED_TIME) {
      RelDataTypeFactory types = rex.getTypeFactory();
      return WITH_OFFSET.call(
          rex,
          types.createTypeWithNullability(
              TypeFamily.TEXT.toType(types), value.getType().isNullable()),
          List.of(value));
    } else if (!form.hasFixedWidths()) {
      throw form.refusal();
    }
    return form == PrintedForm.Simple.PLAIN
        ? value
        : PAD.binding(form).call(rex, value.getType(), List.of(value));
  }

  private RelNode restore(RelNode node, ImmutableBitSet wanted) {
    List<PrintedForm> own = forms.of(node);
    ImmutableBitSet mixed =
        ImmutableBitSet.of(
            Iterables.filter(wanted, field -> own.get(field) == PrintedForm.Simple.MIXED));
    List<RexNode> fields = new ArrayList<>(RelNodes.fields(node));
    wanted
        .except(mixed)
        .forEach(field -> fields.set(field, inForm(fields.get(field), own.get(field))));
    RelNode rows = mixed.isEmpty() ? node : withMixed(node, mixed);
    return fields.equals(RelNodes.fields(node))
        ? rows
        : LogicalProject.create(
            rows, List.of(), fields, node.getRowType().getFieldNames(), Set.of());
  }

  private RelNode withMixed(RelNode node, ImmutableBitSet mixed) {
    if (node instanceof Project project) {
      return project(project, mixed);
    } else if (node instanceof Filter
        || node instanceof Join
        || (node instanceof Correlate lateral
            && mixed.nth(0) >= RelNodes.width(lateral.getLeft()))) {
      List<RelNode> inputs = new ArrayList<>();
      int start = 0;
      for (RelNode input : node.getInputs()) {
        inputs.add(restore(input, mixed.get(start, start + RelNodes.width(input)).shift(-start)));
        start += RelNodes.width(input);
      }
      return node.accept(
              RexTrees.replacing(
                  part -> part instanceof RexInputRef field ? trimmed(field, mixed) : null))
          .copy(node.getTraitSet(), inputs);
    } else if (node instanceof Sort sort) {
      KeyedInput input = keyed(restore(sort.getInput(), mixed), mixed);
      return input.sort(
          sort.copy(sort.getTraitSet(), List.of(input.input())),
          keysOf(sort.getCollation(), input));
    } else if (node instanceof Aggregate aggregate) {
      return aggregate(aggregate, mixed);
    } else if (node instanceof Union union) {
      RelNode all =
          LogicalUnion.create(
              Lists.transform(union.getInputs(), input -> restore(input, mixed)), true);
      return union.all
          ? all
          : new KeyedInput(all, field -> ZeroKeys.key(trimmed(field, mixed), rex))
              .aggregate(
                  LogicalAggregate.create(
                      all, List.of(), ImmutableBitSet.range(RelNodes.width(all)), null, List.of()),
                  List.of());
    }
    throw PrintedForm.Simple.MIXED.refusal();
  }

  private RelNode project(Project project, ImmutableBitSet mixed) {
    List<PrintedForm> fields = forms.ofInputs(project);
    Set<Integer> needed = new HashSet<>();
    mixed.forEach(
        field ->
            restore(project.getProjects().get(field), fields, needed, UnaryOperator.identity()));
    ImmutableBitSet padded = ImmutableBitSet.of(needed);
    UnaryOperator<RexNode> trimming =
        value ->
            RexTrees.replace(
                value, part -> part instanceof RexInputRef field ? trimmed(field, padded) : null);
    return project.copy(
        project.getTraitSet(),
        restore(project.getInput(), padded),
        Ord.zip(project.getProjects()).stream()
            .map(
                value ->
                    mixed.get(value.i)
                        ? restore(value.e, fields, needed, trimming)
                        : trimming.apply(value.e))
            .toList(),
        project.getRowType());
  }

  private RelNode aggregate(Aggregate aggregate, ImmutableBitSet mixed) {
    int groups = aggregate.getGroupCount();
    List<AggregateCall> calls = aggregate.getAggCallList();
    ImmutableBitSet padded =
        ImmutableBitSet.of(
            Iterables.transform(
                mixed,
                field ->
                    field < groups
                        ? aggregate.getGroupSet().nth(field)
                        : calls.get(field - groups).getArgList().get(0)));
    KeyedInput input = keyed(restore(aggregate.getInput(), padded), padded);
    return input.aggregate(
        (Aggregate) aggregate.copy(aggregate.getTraitSet(), List.of(input.input())),
        Ord.zip(calls).stream()
            .map(
                call ->
                    mixed.get(groups + call.i)
                            || call.e.getAggregation().getKind() == SqlKind.GROUPING
                        ? call.e
                        : call.e
                            .withArgList(call.e.getArgList().stream().map(input::keyOf).toList())
                            .withCollation(keysOf(call.e.getCollation(), input)))
            .toList());
  }

  private KeyedInput keyed(RelNode input, ImmutableBitSet padded) {
    return new KeyedInput(input, field -> trimmed(field, padded));
  }

  private static RelCollation keysOf(RelCollation order, KeyedInput input) {
    return RelCollations.of(
        order.getFieldCollations().stream()
            .map(key -> key.withFieldIndex(input.keyOf(key.getFieldIndex())))
            .toList());
  }

  private RexNode trimmed(RexInputRef field, ImmutableBitSet padded) {
    return padded.get(field.getIndex())
        ? rex.makeCall(field.getType(), FunctionRegistry.named("RTRIM"), List.of(field))
        : field;
  }
}
