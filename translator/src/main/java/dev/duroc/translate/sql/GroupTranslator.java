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
 * Translates a GROUP or a COGROUP. The rows of all its inputs are in one table, with their keys as
 * columns. For a COGROUP, another column identifies each row's input.
 */
final class GroupTranslator {
  /** Thrown when an expression cannot be computed by the GROUP BY of the current SELECT. */
  static final class UngroupedSelectRequired extends RuntimeException {
    private static final long serialVersionUID = 1;

    UngroupedSelectRequired() {
      super(null, null, false, false);
    }
  }

  /**
   * The groups that the current SELECT's own GROUP BY forms.
   *
   * @param dimensions the keys of a CUBE, which are null in the bags of the subtotals
   */
  record CurrentGroups(GroupTranslator grouping, List<BagQuery> bags, List<Expr> dimensions) {
    BagQuery bag(int input) {
      return bags.get(input);
    }

    boolean isCube() {
      return !dimensions.isEmpty();
    }

    /**
     * Corrects an aggregate of a CUBE dimension. Unlike Pig's, SQL's aggregates see a dimension's
     * value even where it is rolled up.
     */
    Expr corrected(Expr call, Expr value, List<Expr> conditions, boolean counts) {
      if (conditions.stream().anyMatch(this::readsDimension)
          || (readsDimension(value) && !dimensions.contains(value))) {
        throw new UngroupedSelectRequired();
      }
      Expr ifEmpty = counts ? Expr.number(0) : Expr.nullOf(call.kind());
      return dimensions.contains(value)
          ? CaseTranslator.of(List.of(Expr.predicate("GROUPING($0) = 0", value), call), ifEmpty)
          : call;
    }

    private boolean readsDimension(Expr expr) {
      return dimensions.contains(expr)
          || (expr instanceof Expr.Call call
              && call.operands().stream().anyMatch(this::readsDimension));
    }
  }

  /**
   * The table of the rows to be grouped. Its row has one tuple for each input.
   *
   * @param key the value of the field {@code group}
   * @param keys the columns to group by
   * @param input the column that identifies a row's input, if there are several inputs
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
    context.select().sourceComments().addAll(relations.sourceComments(relation));
    return context;
  }

  /** The bag of one input, for a row in another SELECT whose keys are {@code ownerKeys}. */
  BagQuery bag(int input, List<Expr> ownerKeys) {
    return bag(
        members.get().rows().open(relations.syntax()), BagQuery.Access.JOINED, input, ownerKeys);
  }

  /** Whether every key of every input forms a group, with none dropped by INNER. */
  boolean keepsAllKeys() {
    return node.inputs().size() == 1
        || node.inputs().stream().noneMatch(BoundOperator.Keyed::inner);
  }

  /** The row of a group: its key, then its bags. */
  TranslatedValue row(TranslatedValue key, List<Expr> ownerKeys) {
    List<TranslatedValue> fields = new ArrayList<>(List.of(key));
    IntStream.range(0, node.inputs().size())
        .forEach(i -> fields.add(new TranslatedValue.GroupBag(this, i, ownerKeys)));
    return new TranslatedValue.Tuple(fields);
  }

  private SelectContext plain() {
    SelectContext context = members.get().rows().open(relations.syntax());
    Select select = context.select();
    List<BagQuery> bags =
        IntStream.range(0, node.inputs().size())
            .mapToObj(i -> bag(context, BagQuery.Access.GROUP_BY, i, List.of()))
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
                Expr.predicate(
                    "$0 > 0",
                    new SqlAggregateBuilder(context.sql(), bags.get(i).conditions(), false)
                        .countRows()));
      }
    }
    context.set(
        row(members.get().key().in(select.from().get(0).source()), keys),
        RowOrder.ascending(keys, false));
    context.setGroups(new CurrentGroups(this, bags, List.of()));
    return context;
  }

  static void requireRows(SelectContext context) {
    context
        .sql()
        .note("In Pig an empty input has no group, where SQL would return one row of totals.");
    context.select().having().add(Expr.predicate("COUNT(*) > 0"));
  }

  private BagQuery bag(
      SelectContext context, BagQuery.Access access, int input, List<Expr> ownerKeys) {
    Members all = members.get();
    FromItem source = context.select().from().get(0).source();
    String name = RelationTranslator.nameOf(node.inputs().get(input).input());
    List<Expr> conditions =
        all.input() == null
            ? List.of()
            : List.of(
                Expr.predicate(
                    "$0 = $1", source.rebind(all.input()), GroupInputs.labelOf(node, input)));
    TranslatedValue tuple =
        ((TranslatedValue.Tuple) all.rows().row().in(source)).fields().get(input);
    return new BagQuery(
        name,
        access,
        context,
        all.keys().stream().map(source::rebind).toList(),
        ownerKeys,
        conditions,
        tuple,
        all.rows().order().map(source::rebind),
        false,
        null);
  }
}
