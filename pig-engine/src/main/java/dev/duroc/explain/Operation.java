package dev.duroc.explain;

import static java.util.stream.Collectors.joining;

import dev.duroc.algebra.CoGroup;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.Flatten;
import dev.duroc.algebra.GroupOrder;
import dev.duroc.algebra.Pipe;
import dev.duroc.algebra.Recursion;
import dev.duroc.algebra.SharedPlan;
import dev.duroc.optimize.Windowed;
import dev.duroc.stage.Sifted;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Util;

/**
 * What one node of a plan does, in words.
 *
 * @param head what the optimiser leaves alone, such as {@code aggregate by food}
 * @param detail what it may rewrite, such as the functions; or empty
 */
record Operation(String head, String detail) {
  private Operation(String head) {
    this(head, "");
  }

  /** Nothing, for a node that only passes fields on. */
  static Optional<Operation> of(RelNode node, FieldNames names) {
    Formulas formulas = names.formulas(node);
    return node instanceof Project project
        ? computing(project, formulas, names.of(node))
        : Optional.of(of(node, formulas));
  }

  private static Optional<Operation> computing(
      Project project, Formulas formulas, List<String> names) {
    List<String> computed = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      String formula = formulas.of(project.getProjects().get(i));
      String given = project.getRowType().getFieldNames().get(i);
      if (!onlyMoves(project.getProjects().get(i))
          && !formulas.fields().contains(formula)
          && !formulas.bags().containsValue(formula)) {
        computed.add(
            names.get(i).equals(given) && !given.equals(formula)
                ? formula + " AS " + given
                : formula);
      }
    }
    return computed.isEmpty()
        ? Optional.empty()
        : Optional.of(new Operation("compute " + String.join(", ", computed)));
  }

  private static boolean onlyMoves(RexNode value) {
    return RexUtil.isReferenceOrAccess(value, /* allowCast= */ false)
        || (value.isA(SqlKind.ROW)
            && ((RexCall) value).getOperands().stream().allMatch(Operation::onlyMoves));
  }

  private static Operation of(RelNode node, Formulas formulas) {
    if (node instanceof FileScan scan) {
      return new Operation("read " + scan.location());
    } else if (node instanceof Values values) {
      int count = values.getTuples().size();
      return new Operation(count + (count == 1 ? " constant row" : " constant rows"));
    } else if (node instanceof Filter filter) {
      return new Operation("filter " + formulas.of(filter.getCondition()));
    } else if (node instanceof Aggregate aggregate) {
      return new Operation(
          "aggregate" + clause(" by ", formulas.fields(aggregate.getGroupSet())),
          aggregate.getAggCallList().stream().map(formulas::of).collect(joining(", ")));
    } else if (node instanceof Join join) {
      return of(join, formulas);
    } else if (node instanceof Sort sort) {
      return of(sort, formulas);
    } else if (node instanceof CoGroup group) {
      return new Operation("gather bags by " + formulas.fields(Util.range(group.keyCount())));
    } else if (node instanceof GroupOrder order) {
      return new Operation("order groups by " + formulas.fields(Util.range(order.keyCount())));
    } else if (node instanceof Flatten flatten) {
      return new Operation("flatten " + formulas.fields().get(flatten.field()));
    } else if (node instanceof SetOp set) {
      return new Operation(set.kind.lowerName + (set.all ? " all" : ""));
    } else if (node instanceof Windowed window) {
      return of(window, formulas);
    } else if (node instanceof Pipe) {
      return new Operation("stream through a command");
    } else if (node instanceof Recursion recursion) {
      return new Operation("repeat `" + recursion.query().text() + "` until a round adds no row");
    } else if (node instanceof Recursion.Latest latest) {
      return new Operation(
          (latest.ever() ? "all rounds of `" : "the last round of `")
              + latest.query().text()
              + "`");
    } else if (node instanceof Correlate) {
      return new Operation("lateral join");
    } else if (node instanceof SharedPlan) {
      return new Operation("read the kept rows");
    } else if (node instanceof Sifted) {
      return new Operation("drop the rows that cannot join");
    }
    return new Operation(node.getRelTypeName());
  }

  private static Operation of(Join join, Formulas formulas) {
    RexNode condition = join.getCondition();
    String kind =
        switch (join.getJoinType()) {
          case INNER -> condition.isAlwaysTrue() ? "cross join" : "join";
          case LEFT_MARK -> "mark join";
          default -> join.getJoinType().lowerName + " join";
        };
    return new Operation(kind + (condition.isAlwaysTrue() ? "" : " on " + formulas.of(condition)));
  }

  private static Operation of(Sort sort, Formulas formulas) {
    String order = clause("sort by ", formulas.order(sort.getCollation().getFieldCollations()));
    String skip = sort.offset == null ? "" : "skip " + formulas.of(sort.offset);
    String limit = sort.fetch == null ? "" : "limit " + formulas.of(sort.fetch);
    return new Operation(
        Stream.of(order, skip, limit).filter(part -> !part.isEmpty()).collect(joining(", ")));
  }

  private static Operation of(Windowed window, Formulas formulas) {
    return new Operation(
        "window"
            + clause(" by ", formulas.fields(window.partitionKeys()))
            + clause(" in order of ", formulas.order(window.order())),
        window.calls().stream()
            .map(
                call ->
                    Formulas.nameOf(call.function())
                        + "("
                        + formulas.fields(call.arguments())
                        + ")")
            .collect(joining(", ")));
  }

  private static String clause(String words, String subject) {
    return subject.isEmpty() ? "" : words + subject;
  }

  @Override
  public String toString() {
    return head + clause(": ", detail);
  }
}
