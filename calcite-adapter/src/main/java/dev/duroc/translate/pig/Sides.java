package dev.duroc.translate.pig;

import com.google.common.collect.ImmutableList;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.translate.pig.expression.Keys;
import dev.duroc.translate.pig.expression.Term;
import dev.duroc.translate.pig.plan.Caption;
import dev.duroc.translate.pig.plan.JoinKeys;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;

/** The inputs of a join, under aliases that Pig can tell apart, and their keys. */
record Sides(
    Relation left,
    Relation right,
    List<Term> leftKeys,
    List<Term> rightKeys,
    List<String> keyNames) {
  /** Writes the inputs' statements, and puts the join's caption above the next. */
  static Sides of(Join join, Translation translation) {
    Script script = translation.script();
    Relation left = translation.rows(join.getLeft()).computed("computed", script);
    script.share(left.alias());
    Relation right = translation.rows(join.getRight()).computed("computed", script);
    String prefix = right.alias() + "::";
    boolean twice =
        left.alias().equals(right.alias())
            || (join.getJoinType().projectsRight()
                && left.fields().stream()
                    .anyMatch(field -> ("::" + field).contains("::" + prefix)));
    if (twice) {
      String owner =
          right.columns().values().stream().map(Relation.Column::owner).findFirst().orElse("");
      String name =
          owner.isEmpty() || owner.equalsIgnoreCase(right.subject())
              ? "other_" + Names.plural(right.subject())
              : Naming.isTelling(owner) ? owner : right.subject() + "_" + owner;
      script.note("Pig needs another name for a relation that is joined twice.");
      right = right.copy(name, script);
    }
    if (translation.demand(join.getLeft()).used().isEmpty()
        || translation.demand(join.getRight()).used().isEmpty()) {
      script.ignoresFields();
    }
    Caption caption = translation.caption(join);
    script.say(
        caption.quotes().isEmpty()
            ? translation
                .captions()
                .ofTests(RelOptUtil.conjunctions(join.getCondition()))
                .and(caption)
            : caption);
    Sides sides = new Sides(left, right, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    JoinKeys.of(join).keys().forEach(key -> sides.add(key, script));
    if (sides.leftKeys.isEmpty() && join.getJoinType() != JoinRelType.INNER) {
      script.explain("Every row matches every other, so both sides have the same constant key.");
      sides.leftKeys.add(Term.literal(1));
      sides.rightKeys.add(Term.literal(1));
      sides.keyNames.add("constant");
    }
    return sides;
  }

  ImmutableList<Operator.Keyed> keyed() {
    return ImmutableList.of(
        Groupings.keyed(left.alias(), leftKeys), Groupings.keyed(right.alias(), rightKeys));
  }

  private void add(JoinKeys.Key key, Script script) {
    List<Term> pair =
        Keys.pair(
            left.terms(script).exactly().translate(key.left()),
            key.left().getType(),
            right.terms(script).exactly().translate(key.right()),
            key.right().getType(),
            script);
    boolean nullsMeet = key.matchesNulls() && pair.stream().allMatch(Term::nullable);
    leftKeys.addAll(nullsMeet ? Keys.matchingNull(pair.get(0), script) : pair.subList(0, 1));
    rightKeys.addAll(nullsMeet ? Keys.matchingNull(pair.get(1), script) : pair.subList(1, 2));
    keyNames.add(Naming.expression(key.left(), left));
  }
}
