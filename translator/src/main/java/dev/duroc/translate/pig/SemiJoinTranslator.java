package dev.duroc.translate.pig;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.RelNodes;
import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.GenerateItem;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.translate.pig.expression.KeyCoercion;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.expression.RexTranslator;
import dev.duroc.translate.pig.plan.EquiJoinCondition;
import dev.duroc.translate.pig.plan.NodeComment;
import dev.duroc.translate.pig.plan.PlanProperties;
import dev.duroc.translate.pig.plan.ScalarRelation;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Translates semi, anti and mark joins (IN, EXISTS, INTERSECT and EXCEPT) by COGROUPing both inputs
 * and testing whether the right bag is empty.
 */
final class SemiJoinTranslator {
  private SemiJoinTranslator() {}

  static PigRelation translate(Join join, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    JoinInputs inputs = JoinInputs.of(join, translator);
    return join.getJoinType() == JoinRelType.LEFT_MARK
        ? markJoin(join, inputs, translator)
        : leftRows(join, inputs, filterGroups(join, inputs, false, script));
  }

  /**
   * Translates an anti join together with a filter that reads only its key and a scalar, as NOT IN
   * has. One FILTER of the groups then does both.
   */
  static Optional<PigRelation> withFilterOnKey(Filter filter, QueryTranslator translator) {
    RelNode input = filter.getInput();
    RelNode below =
        input instanceof Join scalarJoin && scalarJoin.getRight() instanceof ScalarRelation
            ? scalarJoin.getLeft()
            : input;
    if (!(below instanceof Join join)
        || join.getJoinType() != JoinRelType.ANTI
        || translator.isShared(input)
        || translator.isShared(join)
        || translator.usage(filter).used().length() > RelNodes.width(join)) {
      return Optional.empty();
    }
    List<EquiJoinCondition.Key> keys = EquiJoinCondition.of(join).keys();
    ImmutableBitSet read =
        RelOptUtil.InputFinder.bits(filter.getCondition())
            .intersect(ImmutableBitSet.range(RelNodes.width(join)));
    List<RexNode> conjuncts = RelOptUtil.conjunctions(filter.getCondition());
    if (keys.size() != 1
        || keys.get(0).matchesNulls()
        || !PlanProperties.columnsAmong(List.of(keys.get(0).left())).contains(read)
        || !translator
            .comments()
            .ofPredicates(conjuncts)
            .quotes()
            .equals(translator.comment(join).quotes())) {
      return Optional.empty();
    }
    PigScriptBuilder script = translator.script();
    PigRelation left = translator.rows(join.getLeft());
    SortedMap<Integer, PigRelation.Column> scalars = new TreeMap<>();
    if (input instanceof Join scalarJoin
        && scalarJoin.getRight() instanceof ScalarRelation scalar) {
      script.share(left.alias());
      scalars.putAll(JoinTranslator.scalarColumns(scalarJoin, scalar, left, translator));
    }
    // Pig's optimiser moves a test of `group` to the field under a key's expression, so a key that
    // is
    // tested must be a field.
    JoinInputs inputs =
        JoinInputs.of(join, translator.usage(filter).used().union(read), translator);
    String groups = cogroup(join, inputs, script);
    PigExpression key =
        PigExpression.of(Expression.reference("group"), inputs.leftKeys().get(0).type(), true);
    script.comments().add(translator.comment(filter));

    PigExpression condition =
        new RexTranslator(
                column -> read.get(column) ? key : requireNonNull(scalars.get(column)).expression(),
                script)
            .condition(conjuncts);
    return Optional.of(
        leftRows(
            join,
            inputs,
            keep(join, inputs, groups, isEmpty(inputs.right()).and(condition), script)));
  }

  /** The left input's rows, which are still in the bags of {@code groups}. */
  private static PigRelation leftRows(Join join, JoinInputs inputs, String groups) {
    PigRelation left = inputs.left();
    String rows =
        NameSuggester.shortest(
            Nouns.plural(NameSuggester.noun(left).orElse(PigRelation.ROW)) + quality(join, inputs),
            quality(join, inputs).substring(1));
    return new PigRelation(
        groups,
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
    List<String> fields = inputs.keyColumns().stream().map(key -> names.field(key.name())).toList();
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
    script.comments().explain("One row for each group, since the result has no duplicates");
    return ForeachWriter.write(
        groups,
        "kept_" + Nouns.plural(NameSuggester.keys(inputs.keyColumns())),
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
    String groups = cogroup(join, inputs, script);
    PigExpression predicate =
        semi
            ? (testsLeft ? isEmpty(inputs.left()).not() : PigExpression.literal(true))
                .and(isEmpty(inputs.right()).not())
            : isEmpty(inputs.right());
    return keep(join, inputs, groups, predicate, script);
  }

  private static String keep(
      Join join,
      JoinInputs inputs,
      String groups,
      PigExpression predicate,
      PigScriptBuilder script) {
    return script.assign(
        "groups" + quality(join, inputs),
        inputs.left().subject(),
        new Operator.Filter(Span.NOWHERE, Name.of(groups), predicate.condition()));
  }

  private static PigRelation markJoin(Join join, JoinInputs inputs, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    PigRelation left = inputs.left();
    String groups = cogroup(join, inputs, script);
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
        "marked_" + Nouns.plural(left.subject()),
        items,
        fields,
        columns,
        script);
  }

  private static String cogroup(Join join, JoinInputs inputs, PigScriptBuilder script) {
    script
        .comments()
        .explain(
            "Group both sides by the key, and "
                + switch (join.getJoinType()) {
                  case SEMI -> "keep the groups where the second has rows.";
                  case ANTI -> "keep the groups where the second has no rows.";
                  default -> "note beside each row whether the second has any.";
                });
    return script.assign(
        "by_" + NameSuggester.keys(inputs.keyColumns()),
        inputs.left().subject(),
        new Operator.Group(Span.NOWHERE, inputs.keyed()));
  }

  private static PigExpression isEmpty(PigRelation bag) {
    return PigExpression.of(
        Expression.call("IsEmpty", Expression.reference(bag.alias())), PigType.BOOLEAN, false);
  }

  /**
   * What sets the kept rows apart, such as {@code _without_orders} or {@code _with_listed_city}.
   */
  private static String quality(Join join, JoinInputs inputs) {
    boolean semi = join.getJoinType() == JoinRelType.SEMI;
    return rightName(inputs).equals("match")
        ? (semi ? "_with_listed_" : "_with_unlisted_") + NameSuggester.keys(inputs.keyColumns())
        : (semi ? "_with_" : "_without_") + rightName(inputs);
  }

  private static String rightName(JoinInputs inputs) {
    String subject = inputs.right().subject();
    return List.of(PigRelation.ROW, "pair", "group", inputs.left().subject()).contains(subject)
        ? "match"
        : subject;
  }
}
