package dev.duroc.translate.pig;

import com.google.common.collect.ImmutableList;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.translate.pig.expression.KeyCoercion;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.plan.EquiJoinCondition;
import dev.duroc.translate.pig.plan.NodeComment;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;

/** The two inputs of a join, under aliases that are unambiguous in Pig, and their join keys. */
record JoinInputs(
    PigRelation left,
    PigRelation right,
    List<PigExpression> leftKeys,
    List<PigExpression> rightKeys,
    List<String> keyNames) {
  /** Writes the statements of both inputs, and sets the join's comment for the next statement. */
  static JoinInputs of(Join join, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    PigRelation left = translator.rows(join.getLeft()).ensureFields("computed", script);
    script.share(left.alias());
    PigRelation right = translator.rows(join.getRight()).ensureFields("computed", script);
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
          owner.isEmpty() || owner.equalsIgnoreCase(right.subject())
              ? "other_" + PigNameAllocator.plural(right.subject())
              : NameSuggester.isDescriptive(owner) ? owner : right.subject() + "_" + owner;
      script.note("Pig needs another name for a relation that is joined twice.");
      right = right.copy(name, script);
    }
    if (translator.usage(join.getLeft()).used().isEmpty()
        || translator.usage(join.getRight()).used().isEmpty()) {
      script.ignoresFields();
    }
    NodeComment comment = translator.comment(join);
    script.addComment(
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
      script.explain("Every row matches every other, so both sides have the same constant key.");
      inputs.leftKeys.add(PigExpression.literal(1));
      inputs.rightKeys.add(PigExpression.literal(1));
      inputs.keyNames.add("constant");
    }
    return inputs;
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
    boolean nullsMatch = key.matchesNulls() && pair.stream().allMatch(PigExpression::nullable);
    leftKeys.addAll(
        nullsMatch ? KeyCoercion.nullSafeKeys(pair.get(0), script) : pair.subList(0, 1));
    rightKeys.addAll(
        nullsMatch ? KeyCoercion.nullSafeKeys(pair.get(1), script) : pair.subList(1, 2));
    keyNames.add(NameSuggester.expression(key.left(), left));
  }
}
