package dev.duroc.translate.sql;

import com.google.common.base.Suppliers;
import dev.duroc.latin.plan.Node;
import dev.duroc.latin.plan.Relation;
import dev.duroc.translate.sql.query.Expr;
import dev.duroc.translate.sql.query.Select;
import dev.duroc.translate.sql.query.Source;
import dev.duroc.translate.sql.scalar.Aggregates;
import dev.duroc.translate.sql.scalar.Choices;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A GROUP or a COGROUP. The rows of all its inputs are in one table, with their keys as columns. A
 * column says which input a row of a COGROUP is from.
 */
final class Grouping {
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
  record AtHand(Grouping grouping, List<Bag> bags, List<Expr> dimensions) {
    Bag bag(int input) {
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
          ? Choices.of(List.of(Expr.test("GROUPING($0) = 0", value), call), ofNothing)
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
  record Members(Rows rows, Value key, List<Expr> keys, @Nullable Expr input) {}

  private final Relations relations;
  private final Relation relation;
  private final Node.Group node;
  private final Supplier<Members> members;

  Grouping(Relations relations, Relation relation, Node.Group node) {
    this.relations = relations;
    this.relation = relation;
    this.node = node;
    this.members = Suppliers.memoize(() -> new GroupInputs(relations, relation, node).members());
  }

  /** Starts a SELECT with a row for each group. */
  Frame open() {
    Frame frame = Cubes.open(relations, this, node).orElseGet(this::plain);
    frame.select().quotes().addAll(relations.quotes(relation));
    return frame;
  }

  /** The rows of one input, for a row elsewhere whose keys are {@code link}. */
  Bag bag(int input, List<Expr> link) {
    return bag(members.get().rows().open(relations.lexicon()), Bag.Reach.LINKED, input, link);
  }

  /** Whether each key of each input makes a group. */
  boolean keepsAll() {
    return node.inputs().size() == 1 || node.inputs().stream().noneMatch(Node.Keyed::inner);
  }

  /** The row of a group: its key, then its bags. */
  Value row(Value key, List<Expr> link) {
    List<Value> fields = new ArrayList<>(List.of(key));
    IntStream.range(0, node.inputs().size())
        .forEach(i -> fields.add(new Value.Grouped(this, i, link)));
    return new Value.Tuple(fields);
  }

  private Frame plain() {
    Frame frame = members.get().rows().open(relations.lexicon());
    Select select = frame.select();
    List<Bag> bags =
        IntStream.range(0, node.inputs().size())
            .mapToObj(i -> bag(frame, Bag.Reach.AT_HAND, i, List.of()))
            .toList();
    List<Expr> keys = bags.get(0).keys();
    select.groupBy().addAll(keys);
    if (keys.isEmpty()) {
      requireRows(frame);
    }
    for (int i = 0; i < bags.size(); i++) {
      if (node.inputs().get(i).inner() && bags.size() > 1) {
        select
            .having()
            .add(
                Expr.test(
                    "$0 > 0",
                    new Aggregates(frame.sql(), bags.get(i).conditions(), false).countRows()));
      }
    }
    frame.set(
        row(members.get().key().in(select.from().get(0).source()), keys),
        Order.ascending(keys, false));
    frame.group(new AtHand(this, bags, List.of()));
    return frame;
  }

  static void requireRows(Frame frame) {
    frame.sql().note("In Pig no rows make no group, where SQL would give one row of totals.");
    frame.select().having().add(Expr.test("COUNT(*) > 0"));
  }

  private Bag bag(Frame frame, Bag.Reach reach, int input, List<Expr> link) {
    Members all = members.get();
    Source source = frame.select().from().get(0).source();
    String name = Relations.nameOf(node.inputs().get(input).input());
    List<Expr> conditions =
        all.input() == null
            ? List.of()
            : List.of(
                Expr.test("$0 = $1", source.adopt(all.input()), GroupInputs.labelOf(node, input)));
    Value tuple = ((Value.Tuple) all.rows().row().in(source)).fields().get(input);
    return new Bag(
        name,
        reach,
        frame,
        all.keys().stream().map(source::adopt).toList(),
        link,
        conditions,
        tuple,
        all.rows().order().map(source::adopt),
        false,
        null);
  }
}
