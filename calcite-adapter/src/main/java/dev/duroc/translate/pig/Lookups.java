package dev.duroc.translate.pig;

import dev.duroc.algebra.Plans;
import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Item;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.translate.pig.expression.Keys;
import dev.duroc.translate.pig.expression.Term;
import dev.duroc.translate.pig.plan.Caption;
import dev.duroc.translate.pig.plan.JoinKeys;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;

/**
 * IN, EXISTS, INTERSECT and EXCEPT: COGROUP both sides, and see whether the second bag is empty.
 */
final class Lookups {
  private Lookups() {}

  static Relation translate(Join join, Translation translation) {
    Script script = translation.script();
    Sides sides = Sides.of(join, translation);
    Relation left = sides.left();
    if (join.getJoinType() == JoinRelType.LEFT_MARK) {
      return marked(join, sides, translation);
    }
    String rows =
        Names.plural(left.subject())
            + (join.getJoinType() == JoinRelType.SEMI ? "_with_" : "_without_")
            + partner(sides);
    return new Relation(
        kept(join, sides, false, script),
        left.fields(),
        left.columns(),
        left.subject(),
        Relation.Pending.ofGroups(Caption.NONE.named(rows), List.of(), left.alias()));
  }

  /** Whether a lookup's keys are just the columns of its left side, in order. */
  static boolean isOnWholeRows(Join join) {
    List<JoinKeys.Key> keys = JoinKeys.of(join).keys();
    return (join.getJoinType() == JoinRelType.SEMI || join.getJoinType() == JoinRelType.ANTI)
        && keys.stream().noneMatch(JoinKeys.Key::matchesNulls)
        && keys.stream().map(JoinKeys.Key::left).toList().equals(Plans.fields(join.getLeft()));
  }

  /** The distinct rows of such a lookup, which are the keys of its groups. */
  static Relation keys(Join join, Translation translation) {
    Script script = translation.script();
    Sides sides = Sides.of(join, translation);
    Relation groups =
        new Relation(
            kept(join, sides, true, script),
            List.of(),
            new TreeMap<>(),
            sides.left().subject(),
            Relation.Pending.NONE);
    Names names = new Names();
    List<String> fields = sides.keyNames().stream().map(names::field).toList();
    SortedMap<Integer, Relation.Column> columns = new TreeMap<>();
    for (int i = 0; i < fields.size(); i++) {
      Term key =
          Keys.alike(
                  List.of(sides.leftKeys().get(i), sides.rightKeys().get(i)),
                  join.getRowType().getFieldList().get(i).getType())
              .get(0);
      columns.put(
          i,
          new Relation.Column(
              fields.get(i), Fields.term(fields.get(i), fields, key.type(), key.nullable())));
    }
    Item group = Item.of(Expression.reference("group"));
    script.explain("One row for each group, since the result has no duplicates");
    return Foreaches.write(
        groups,
        "kept_" + Names.plural(Naming.keys(fields)),
        List.of(
            (fields.size() == 1 ? group : group.flattened()).named(fields.toArray(String[]::new))),
        fields,
        columns,
        script);
  }

  /** The groups that pass. Unless the left bag is to be flattened, it must be tested too. */
  private static String kept(Join join, Sides sides, boolean testsLeft, Script script) {
    boolean wanted = join.getJoinType() == JoinRelType.SEMI;
    script.explain(
        "Group both sides by the key, and keep the groups where the second has "
            + (wanted ? "rows." : "no rows."));
    String groups = cogroup(sides, script);
    Term test =
        wanted
            ? (testsLeft ? isEmpty(sides.left()).not() : Term.literal(true))
                .and(isEmpty(sides.right()).not())
            : isEmpty(sides.right());
    return script.assign(
        wanted ? "matched" : "unmatched",
        sides.left().subject(),
        new Operator.Filter(Span.NOWHERE, Name.of(groups), test.condition()));
  }

  private static Relation marked(Join join, Sides sides, Translation translation) {
    Script script = translation.script();
    Relation left = sides.left();
    script.explain(
        "Group both sides by the key, and note beside each row whether the second has any.");
    String groups = cogroup(sides, script);
    int position = Plans.width(join.getLeft());
    String mark =
        Fields.namesBeside(left.fields())
            .field(
                translation.demand(join).names().getOrDefault(position, "has_" + partner(sides)));
    List<String> fields =
        Plans.concat(Fields.prefixed(left.alias() + "::", left.fields()), List.of(mark));
    SortedMap<Integer, Relation.Column> columns = left.within(left.alias() + "::", fields);
    columns.put(
        position, new Relation.Column(mark, Fields.term(mark, fields, PigType.BOOLEAN, false)));
    Term found = Term.choice(isEmpty(sides.right()), Term.literal(false), Term.literal(true));
    List<Item> items =
        List.of(
            Item.of(Expression.reference(left.alias())).flattened(),
            Item.of(found.value()).named(mark));
    return Foreaches.write(
        left.as(groups), "marked_" + Names.plural(left.subject()), items, fields, columns, script);
  }

  private static String cogroup(Sides sides, Script script) {
    return script.assign(
        "by_" + Naming.keys(sides.keyNames()),
        sides.left().subject(),
        new Operator.Group(Span.NOWHERE, sides.keyed()));
  }

  private static Term isEmpty(Relation bag) {
    return Term.of(
        Expression.call("IsEmpty", Expression.reference(bag.alias())), PigType.BOOLEAN, false);
  }

  private static String partner(Sides sides) {
    String subject = sides.right().subject();
    return List.of(Relation.ROW, "pair", "group", sides.left().subject()).contains(subject)
        ? "match"
        : subject;
  }
}
