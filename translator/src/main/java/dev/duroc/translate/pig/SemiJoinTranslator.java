package dev.duroc.translate.pig;

import dev.duroc.algebra.RelNodes;
import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.GenerateItem;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.translate.pig.expression.KeyCoercion;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.plan.EquiJoinCondition;
import dev.duroc.translate.pig.plan.NodeComment;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;

/**
 * Translates semi, anti and mark joins (IN, EXISTS, INTERSECT and EXCEPT) by COGROUPing both inputs
 * and testing whether the right bag is empty.
 */
final class SemiJoinTranslator {
  private SemiJoinTranslator() {}

  static PigRelation translate(Join join, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    JoinInputs inputs = JoinInputs.of(join, translator);
    PigRelation left = inputs.left();
    if (join.getJoinType() == JoinRelType.LEFT_MARK) {
      return markJoin(join, inputs, translator);
    }
    String rows =
        PigNameAllocator.plural(left.subject())
            + (join.getJoinType() == JoinRelType.SEMI ? "_with_" : "_without_")
            + rightName(inputs);
    return new PigRelation(
        filterGroups(join, inputs, false, script),
        left.fields(),
        left.columns(),
        left.subject(),
        PigRelation.Pending.ofGroups(NodeComment.NONE.named(rows), List.of(), left.alias()));
  }

  /**
   * Whether the keys of a semi or anti join are exactly the columns of its left input, in order.
   */
  static boolean isOnWholeRows(Join join) {
    List<EquiJoinCondition.Key> keys = EquiJoinCondition.of(join).keys();
    return (join.getJoinType() == JoinRelType.SEMI || join.getJoinType() == JoinRelType.ANTI)
        && keys.stream().noneMatch(EquiJoinCondition.Key::matchesNulls)
        && keys.stream()
            .map(EquiJoinCondition.Key::left)
            .toList()
            .equals(RelNodes.fields(join.getLeft()));
  }

  /** The distinct rows of a semi or anti join on whole rows, which are the keys of its groups. */
  static PigRelation distinctKeys(Join join, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    JoinInputs inputs = JoinInputs.of(join, translator);
    PigRelation groups =
        new PigRelation(
            filterGroups(join, inputs, true, script),
            List.of(),
            new TreeMap<>(),
            inputs.left().subject(),
            PigRelation.Pending.NONE);
    PigNameAllocator names = new PigNameAllocator();
    List<String> fields = inputs.keyNames().stream().map(names::field).toList();
    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>();
    for (int i = 0; i < fields.size(); i++) {
      PigExpression key =
          KeyCoercion.toCommonType(
                  List.of(inputs.leftKeys().get(i), inputs.rightKeys().get(i)),
                  join.getRowType().getFieldList().get(i).getType())
              .get(0);
      columns.put(
          i,
          new PigRelation.Column(
              fields.get(i),
              FieldPrefixes.reference(fields.get(i), fields, key.type(), key.nullable())));
    }
    GenerateItem group = GenerateItem.of(Expression.reference("group"));
    script.explain("One row for each group, since the result has no duplicates");
    return ForeachWriter.write(
        groups,
        "kept_" + PigNameAllocator.plural(NameSuggester.keys(fields)),
        List.of(
            (fields.size() == 1 ? group : group.flattened()).named(fields.toArray(String[]::new))),
        fields,
        columns,
        script);
  }

  /**
   * Writes the COGROUP and the FILTER that keeps the qualifying groups. The left bag must be tested
   * too, unless it will be flattened.
   */
  private static String filterGroups(
      Join join, JoinInputs inputs, boolean testsLeft, PigScriptBuilder script) {
    boolean semi = join.getJoinType() == JoinRelType.SEMI;
    script.explain(
        "Group both sides by the key, and keep the groups where the second has "
            + (semi ? "rows." : "no rows."));
    String groups = cogroup(inputs, script);
    PigExpression predicate =
        semi
            ? (testsLeft ? isEmpty(inputs.left()).not() : PigExpression.literal(true))
                .and(isEmpty(inputs.right()).not())
            : isEmpty(inputs.right());
    return script.assign(
        semi ? "matched" : "unmatched",
        inputs.left().subject(),
        new Operator.Filter(Span.NOWHERE, Name.of(groups), predicate.condition()));
  }

  private static PigRelation markJoin(Join join, JoinInputs inputs, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    PigRelation left = inputs.left();
    script.explain(
        "Group both sides by the key, and note beside each row whether the second has any.");
    String groups = cogroup(inputs, script);
    int position = RelNodes.width(join.getLeft());
    String mark =
        FieldPrefixes.allocatorAvoiding(left.fields())
            .field(
                translator.usage(join).names().getOrDefault(position, "has_" + rightName(inputs)));
    List<String> fields =
        RelNodes.concat(FieldPrefixes.prefixed(left.alias() + "::", left.fields()), List.of(mark));
    SortedMap<Integer, PigRelation.Column> columns =
        left.prefixedColumns(left.alias() + "::", fields);
    columns.put(
        position,
        new PigRelation.Column(
            mark, FieldPrefixes.reference(mark, fields, PigType.BOOLEAN, false)));
    PigExpression found =
        PigExpression.choice(
            isEmpty(inputs.right()), PigExpression.literal(false), PigExpression.literal(true));
    List<GenerateItem> items =
        List.of(
            GenerateItem.of(Expression.reference(left.alias())).flattened(),
            GenerateItem.of(found.value()).named(mark));
    return ForeachWriter.write(
        left.withAlias(groups),
        "marked_" + PigNameAllocator.plural(left.subject()),
        items,
        fields,
        columns,
        script);
  }

  private static String cogroup(JoinInputs inputs, PigScriptBuilder script) {
    return script.assign(
        "by_" + NameSuggester.keys(inputs.keyNames()),
        inputs.left().subject(),
        new Operator.Group(Span.NOWHERE, inputs.keyed()));
  }

  private static PigExpression isEmpty(PigRelation bag) {
    return PigExpression.of(
        Expression.call("IsEmpty", Expression.reference(bag.alias())), PigType.BOOLEAN, false);
  }

  private static String rightName(JoinInputs inputs) {
    String subject = inputs.right().subject();
    return List.of(PigRelation.ROW, "pair", "group", inputs.left().subject()).contains(subject)
        ? "match"
        : subject;
  }
}
