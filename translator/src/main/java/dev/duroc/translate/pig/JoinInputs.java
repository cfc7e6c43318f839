package dev.duroc.translate.pig;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import dev.duroc.algebra.RelNodes;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.translate.pig.expression.EmptyStrings;
import dev.duroc.translate.pig.expression.KeyCoercion;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.plan.EquiJoinCondition;
import dev.duroc.translate.pig.plan.NodeComment;
import dev.duroc.translate.pig.plan.PlanProperties;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.commons.lang3.StringUtils;

/** The two inputs of a join, under aliases that are unambiguous in Pig, and their join keys. */
record JoinInputs(
    PigRelation left,
    PigRelation right,
    List<PigExpression> leftKeys,
    List<PigExpression> rightKeys,
    List<PigRelation.Column> keyColumns) {
  /** Writes the statements of both inputs, and sets the join's comment for the next statement. */
  static JoinInputs of(Join join, QueryTranslator translator) {
    return of(join, translator.usage(join).used(), translator);
  }

  /** Like {@link #of(Join, QueryTranslator)}, where later statements read only {@code used}. */
  static JoinInputs of(Join join, ImmutableBitSet used, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    int width = RelNodes.width(join.getLeft());
    PigRelation left = side(join.getLeft(), used, translator);
    script.share(left.alias());
    PigRelation right =
        side(
            join.getRight(),
            join.getJoinType().projectsRight()
                ? used.except(ImmutableBitSet.range(width)).shift(-width)
                : ImmutableBitSet.of(),
            translator);
    String prefix = right.alias() + "::";
    boolean needsCopy =
        left.alias().equals(right.alias())
            || (join.getJoinType().projectsRight()
                && left.fields().stream()
                    .anyMatch(field -> ("::" + field).contains("::" + prefix)));
    if (needsCopy) {
      String owner =
          right.columns().values().stream().map(PigRelation.Column::owner).findFirst().orElse("");
      String name =
          owner.isEmpty() || owner.equals(Nouns.singular(right.subject()))
              ? "other_" + Nouns.plural(right.subject())
              : NameSuggester.isDescriptive(owner) ? owner : role(join, left, right);
      script.note(
          join.getJoinType().projectsRight()
              ? "Pig needs another name for a relation that is joined twice."
              : "COGROUP cannot take one relation twice, so give the subquery its own.");
      right = right.copy(name, script);
    }
    if (translator.usage(join.getLeft()).used().isEmpty()
        || translator.usage(join.getRight()).used().isEmpty()) {
      script.ignoresFields();
    }
    NodeComment comment = translator.comment(join);
    script
        .comments()
        .add(
            comment.quotes().isEmpty()
                ? translator
                    .comments()
                    .ofPredicates(RelOptUtil.conjunctions(join.getCondition()))
                    .and(comment)
                : comment);
    JoinInputs inputs =
        new JoinInputs(left, right, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    EquiJoinCondition.of(join).keys().forEach(key -> inputs.add(key, script));
    if (inputs.leftKeys.isEmpty() && join.getJoinType() != JoinRelType.INNER) {
      script
          .comments()
          .explain("Every row matches every other, so both sides have the same constant key.");
      inputs.leftKeys.add(PigExpression.literal(1));
      inputs.rightKeys.add(PigExpression.literal(1));
      inputs.keyColumns.add(new PigRelation.Column("constant", PigExpression.literal(1)));
    }
    if (left.hasEmptyAsNull() || right.hasEmptyAsNull()) {
      script.note(EmptyStrings.NOTE);
    }
    return new JoinInputs(
        onlyFields(left, script),
        onlyFields(right, script),
        inputs.leftKeys,
        inputs.rightKeys,
        inputs.keyColumns);
  }

  /**
   * A name for a table that is joined again, from what refers to it: {@code managers}, or {@code
   * hotel_cities}.
   */
  private static String role(Join join, PigRelation left, PigRelation right) {
    String things = Nouns.plural(right.subject());
    List<EquiJoinCondition.Key> keys = EquiJoinCondition.of(join).keys();
    if (keys.size() != 1
        || !(keys.get(0).left() instanceof RexInputRef from)
        || !(keys.get(0).right() instanceof RexInputRef to)) {
      return "other_" + things;
    }
    PigRelation.Column reference = left.column(from.getIndex());
    String role = NameSuggester.stem(reference.name());
    String target = NameSuggester.stem(right.column(to.getIndex()).name());
    if (!target.equals("id") && !things.startsWith(StringUtils.left(target, 3))) {
      return "other_" + things;
    } else if (role.matches("mgr|manager|reports_to")) {
      return "managers";
    } else if (Nouns.plural(role).equals(things)) {
      return NameSuggester.isDescriptive(reference.owner())
              && !Nouns.plural(reference.owner()).equals(things)
          ? reference.owner() + "_" + things
          : "other_" + things;
    }
    return Nouns.words(reference.name()).equals(role + "_id") && !role.equals(target)
        ? Nouns.plural(role)
        : "other_" + things;
  }

  /** Materialises an input's columns. A '' in a mere key is turned into NULL by the join itself. */
  private static PigRelation side(
      RelNode input, ImmutableBitSet usedLater, QueryTranslator translator) {
    PigRelation rows = translator.rows(input);
    boolean onlyKeys =
        !rows.pending().grouped()
            && rows.hasEmptyAsNull()
            && rows.columns().entrySet().stream()
                .allMatch(
                    column ->
                        column.getValue().isField()
                            || (column.getValue().expression().isEmptyAsNull()
                                && !usedLater.get(column.getKey())));
    return onlyKeys ? rows : rows.ensureFields(translator.script());
  }

  private static PigRelation onlyFields(PigRelation rows, PigScriptBuilder script) {
    return rows.isPositional()
        ? rows
        : rows.with(
                new TreeMap<>(
                    Maps.filterValues(
                        rows.columns(), column -> column != null && column.isField())))
            .ensureFields(script);
  }

  ImmutableList<Operator.Keyed> keyed() {
    return ImmutableList.of(
        GroupByTranslator.keyed(left.alias(), leftKeys),
        GroupByTranslator.keyed(right.alias(), rightKeys));
  }

  private void add(EquiJoinCondition.Key key, PigScriptBuilder script) {
    List<PigExpression> pair =
        KeyCoercion.pair(
            left.rexTranslator(script).exactly().translate(key.left()),
            key.left().getType(),
            right.rexTranslator(script).exactly().translate(key.right()),
            key.right().getType(),
            script);
    boolean nullsMatch =
        key.matchesNulls()
            && pair.stream().allMatch(side -> side.guardedBy(script.guards()).nullable());
    leftKeys.addAll(
        nullsMatch ? KeyCoercion.nullSafeKeys(pair.get(0), script) : pair.subList(0, 1));
    rightKeys.addAll(
        nullsMatch ? KeyCoercion.nullSafeKeys(pair.get(1), script) : pair.subList(1, 2));
    keyColumns.add(
        new PigRelation.Column(
            ColumnNames.of(key.left(), left),
            pair.get(0),
            PlanProperties.column(key.left())
                .map(column -> left.column(column).owner())
                .orElse("")));
  }
}
