package dev.duroc.translate.sql;

import com.google.common.base.Suppliers;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
import dev.duroc.translate.sql.query.Expr;
import dev.duroc.translate.sql.query.FromItem;
import dev.duroc.translate.sql.query.Select;
import dev.duroc.translate.sql.scalar.CaseTranslator;
import dev.duroc.translate.sql.scalar.SqlAggregateBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A GROUP or a COGROUP. The rows of all its inputs are in one table, with their keys as columns. A
 * column says which input a row of a COGROUP is from.
 */
final class GroupTranslator {
  /** Says that a term needs more than the GROUP BY of the SELECT at hand can give it. */
  static final class OutOfHand extends RuntimeException {
    private static final long serialVersionUID = 1;

    OutOfHand() {
      super(null, null, false, false);
    }
  }

  /**
   * The groups of a SELECT that has their GROUP BY.
   *
   * @param dimensions the keys of a CUBE, which are null in the bags of the totals
   */
  record AtHand(GroupTranslator grouping, List<BagQuery> bags, List<Expr> dimensions) {
    BagQuery bag(int input) {
      return bags.get(input);
    }

    boolean isCube() {
      return !dimensions.isEmpty();
    }

    /** SQL's aggregates see the value of a dimension even where it is rolled up. */
    Expr corrected(Expr call, Expr value, List<Expr> conditions, boolean counts) {
      if (conditions.stream().anyMatch(this::readsDimension)
          || (readsDimension(value) && !dimensions.contains(value))) {
        throw new OutOfHand();
      }
      Expr ofNothing = counts ? Expr.number(0) : Expr.nullOf(call.kind());
      return dimensions.contains(value)
          ? CaseTranslator.of(List.of(Expr.test("GROUPING($0) = 0", value), call), ofNothing)
          : call;
    }

    private boolean readsDimension(Expr expr) {
      return dimensions.contains(expr)
          || (expr instanceof Expr.Form form
              && form.operands().stream().anyMatch(this::readsDimension));
    }
  }

  /**
   * The table of the rows to be grouped. Its row has the tuple of each input.
   *
   * @param key the value of the field {@code group}
   * @param keys the columns to group by
   * @param input the column that names the input of a row, if there are several
   */
  record Members(SqlRelation rows, TranslatedValue key, List<Expr> keys, @Nullable Expr input) {}

  private final RelationTranslator relations;
  private final BoundRelation relation;
  private final BoundOperator.Group node;
  private final Supplier<Members> members;

  GroupTranslator(RelationTranslator relations, BoundRelation relation, BoundOperator.Group node) {
    this.relations = relations;
    this.relation = relation;
    this.node = node;
    this.members = Suppliers.memoize(() -> new GroupInputs(relations, relation, node).members());
  }

  /** Starts a SELECT with a row for each group. */
  SelectContext open() {
    SelectContext context = CubeTranslator.open(relations, this, node).orElseGet(this::plain);
    context.select().quotes().addAll(relations.sourceComments(relation));
    return context;
  }

  /** The rows of one input, for a row elsewhere whose keys are {@code link}. */
  BagQuery bag(int input, List<Expr> link) {
    return bag(members.get().rows().open(relations.syntax()), BagQuery.Reach.LINKED, input, link);
  }

  /** Whether each key of each input makes a group. */
  boolean keepsAll() {
    return node.inputs().size() == 1
        || node.inputs().stream().noneMatch(BoundOperator.Keyed::inner);
  }

  /** The row of a group: its key, then its bags. */
  TranslatedValue row(TranslatedValue key, List<Expr> link) {
    List<TranslatedValue> fields = new ArrayList<>(List.of(key));
    IntStream.range(0, node.inputs().size())
        .forEach(i -> fields.add(new TranslatedValue.Grouped(this, i, link)));
    return new TranslatedValue.Tuple(fields);
  }

  private SelectContext plain() {
    SelectContext context = members.get().rows().open(relations.syntax());
    Select select = context.select();
    List<BagQuery> bags =
        IntStream.range(0, node.inputs().size())
            .mapToObj(i -> bag(context, BagQuery.Reach.AT_HAND, i, List.of()))
            .toList();
    List<Expr> keys = bags.get(0).keys();
    select.groupBy().addAll(keys);
    if (keys.isEmpty()) {
      requireRows(context);
    }
    for (int i = 0; i < bags.size(); i++) {
      if (node.inputs().get(i).inner() && bags.size() > 1) {
        select
            .having()
            .add(
                Expr.test(
                    "$0 > 0",
                    new SqlAggregateBuilder(context.sql(), bags.get(i).conditions(), false)
                        .countRows()));
      }
    }
    context.set(
        row(members.get().key().in(select.from().get(0).source()), keys),
        RowOrder.ascending(keys, false));
    context.group(new AtHand(this, bags, List.of()));
    return context;
  }

  static void requireRows(SelectContext context) {
    context.sql().note("In Pig no rows make no group, where SQL would give one row of totals.");
    context.select().having().add(Expr.test("COUNT(*) > 0"));
  }

  private BagQuery bag(SelectContext context, BagQuery.Reach reach, int input, List<Expr> link) {
    Members all = members.get();
    FromItem source = context.select().from().get(0).source();
    String name = RelationTranslator.nameOf(node.inputs().get(input).input());
    List<Expr> conditions =
        all.input() == null
            ? List.of()
            : List.of(
                Expr.test("$0 = $1", source.adopt(all.input()), GroupInputs.labelOf(node, input)));
    TranslatedValue tuple =
        ((TranslatedValue.Tuple) all.rows().row().in(source)).fields().get(input);
    return new BagQuery(
        name,
        reach,
        context,
        all.keys().stream().map(source::adopt).toList(),
        link,
        conditions,
        tuple,
        all.rows().order().map(source::adopt),
        false,
        null);
  }
}
